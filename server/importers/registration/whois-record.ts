import { readName } from '#contract/values/names.ts';
import {
  regionalRegistry,
  type Subject,
} from '#server/records/registrations/registration-subject.ts';
import type { Registration } from '#server/records/registrations/registration.ts';
import { isPlaceholder } from './contact.ts';
import { readRegistryDate, toDayFirst } from './registry-date.ts';
import { readWhoisContacts } from './whois-contacts.ts';
import type { WhoisField } from './whois-fields.ts';
import { contactFieldOf, LABELS, splitRole } from './whois-labels.ts';

/** The values with such a label, and the bare lines under such a heading, outside any contact. */
function valuesOf(fields: WhoisField[], pattern: RegExp): string[] {
  return fields
    .filter(({ section, label }) => pattern.test(label || section))
    .filter(({ section, label }) => !splitRole(section) || LABELS.ofDomain.test(label))
    .map(({ value }) => value);
}

/** Contacts and routes have dates and statuses of their own, in paragraphs of their own. */
function withoutOtherObjects(fields: WhoisField[]): WhoisField[] {
  const opensObject = /^(?:nic hdl(?: br)?|orgid|contact|org name|irt|route6?|nsset|keyset)$/;
  const others = new Set(
    fields.filter(({ section, label }) => !section && opensObject.test(label)).map((f) => f.block),
  );
  others.delete(fields[0]?.block ?? -1);
  return fields.filter(({ block }) => !others.has(block));
}

function registrarOf(fields: WhoisField[]): string | null {
  const named = fields.find(({ section, label }) => {
    const isName = label === '' || ['name', 'organization'].includes(contactFieldOf(label) ?? '');
    return LABELS.registrar.test(label) || (LABELS.registrar.test(section) && isName);
  });
  const name = named?.value.replace(/\[Tag = [^\]]*\]|\(\s*https?:[^)]*\)/, '').trim();
  return name && !isPlaceholder(name) ? name : null;
}

function statusesOf(fields: WhoisField[]): string[] {
  const statuses = valuesOf(fields, LABELS.status)
    .flatMap((value) => value.replace(/\(.*|https?:\/\/.*|\.$| -$/, '').split(','))
    .map((status) => status.trim());
  return [...new Set(statuses)].filter((status) => status !== '');
}

function nameServersOf(fields: WhoisField[]): string[] {
  const names = valuesOf(fields, LABELS.nameServer)
    .flatMap((value) => value.split(/[\s,;]+/))
    .flatMap((word) => readName(word) ?? []);
  return [...new Set(names)].filter((name) => name.includes('.')).sort();
}

/** `fields` begin with the one that names the subject. Where two disagree, the first is right. */
export function readWhoisRecord(
  subject: Subject,
  fields: WhoisField[],
  rawText: string,
): Registration {
  const own = withoutOtherObjects(fields);
  const isMonthFirst = fields.some(({ label }) => LABELS.monthFirst.test(label));
  const dateOf = (label: RegExp): string | null =>
    valuesOf(own, label)
      .map((text) => readRegistryDate(isMonthFirst ? toDayFirst(text) : text))
      .find(Boolean) ?? null;
  // Denmark's registry repeats the domain itself under the label "DNS".
  const nameServers = nameServersOf(fields).filter((server) => server !== subject.name);
  return {
    ...subject,
    label: subject.type === 'domain' ? null : (valuesOf(own, LABELS.label)[0] ?? null),
    registrar:
      subject.type === 'domain'
        ? registrarOf(own)
        : regionalRegistry(valuesOf(own, /^(?:source|ref)$/)[0]),
    whoisServer: readName(valuesOf(own, LABELS.whoisServer)[0] ?? ''),
    registered: dateOf(LABELS.registered),
    updated: dateOf(LABELS.updated),
    expires: dateOf(LABELS.expires),
    statuses: statusesOf(own),
    nameServers,
    contacts: readWhoisContacts(fields),
    rawText,
  };
}
