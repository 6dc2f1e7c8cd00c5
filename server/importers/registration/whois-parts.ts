import {
  asSubject,
  domainSubject,
  networkSubject,
  type Subject,
} from '#server/records/registrations/registration-subject.ts';
import { readWhoisFields, type WhoisField } from './whois-fields.ts';
import { LABELS, splitRole } from './whois-labels.ts';
import { nameIn, saysNoMatch } from './whois-refusals.ts';

/** The share of a text that is about one domain, network or AS. */
export interface Part {
  subject: Subject;
  /** Other spellings of an international name that the same registration covers. */
  variants: Subject[];
  line: number;
  fields: WhoisField[];
}

function subjectOf({ section, label, value }: WhoisField): Subject | null {
  const isUnderDomain = LABELS.domain.test(section) && (label === '' || label === 'name');
  if (isUnderDomain || LABELS.domain.test(label)) return domainSubject(value.split(/\s/)[0] ?? '');
  if (LABELS.network.test(label)) return networkSubject(value);
  return LABELS.as.test(label) ? asSubject(value) : null;
}

/** Variants are named one after another, before the record says anything else. */
function isVariant({ subject, fields }: Part, other: Subject): boolean {
  const isInternational = [subject, other].some(({ name }) => name.includes('xn--'));
  return (
    isInternational &&
    fields.every(({ label }) => LABELS.domain.test(label) || LABELS.variant.test(label))
  );
}

/** Many clients begin with IANA's referral, which is about a whole /8 or a top-level domain. */
function isReferral({ subject, fields }: Part): boolean {
  const source = fields.find(({ label }) => label === 'source')?.value;
  return source === 'IANA' && subject.type !== 'domain';
}

const isTopLevel = ({ label, value }: WhoisField): boolean =>
  label === 'domain' && /^[A-Z][A-Z\d-]+$/.test(value);

/** A registrar's text after the registry's continues the same record. */
function recordsIn(fields: WhoisField[]): Part[] {
  const parts: Part[] = [];
  let current: Part | undefined;
  for (const field of fields) {
    if (isTopLevel(field)) current = undefined;
    const isListed = LABELS.variant.test(field.label);
    const subject = isListed ? domainSubject(field.value) : subjectOf(field);
    // LACNIC names a network's AS inside the network's own paragraph.
    const isMention = subject?.type === 'as' && current?.fields[0]?.block === field.block;
    if (subject && subject.name !== current?.subject.name && !isMention) {
      if (current && (isListed || isVariant(current, subject))) current.variants.push(subject);
      else parts.push((current = { subject, variants: [], line: field.line, fields: [] }));
    }
    current?.fields.push(field);
  }

  // Some registries describe the holder before they name the domain.
  const [first] = parts;
  const preamble = fields.filter(({ line }) => first && line < first.line);
  if (first && !preamble.some(isTopLevel)) {
    const ofHolder = preamble.filter(({ section }) => splitRole(section)?.role === 'registrant');
    first.fields = first.fields.concat(ofHolder);
  }
  return parts.filter((part) => !isReferral(part));
}

/** The records of a text, and the names for which it says that there is none, in their order. */
export function splitBySubject(lines: readonly string[]): Part[] {
  const parts = recordsIn(readWhoisFields(lines));
  const named = new Set(parts.map(({ subject }) => subject.name));
  for (const [line, text] of lines.entries()) {
    const subject = saysNoMatch(text) && domainSubject(nameIn(text) ?? '');
    if (!subject || named.has(subject.name)) continue;
    named.add(subject.name);
    parts.push({ subject, variants: [], line, fields: [] });
  }
  return parts.sort((a, b) => a.line - b.line);
}
