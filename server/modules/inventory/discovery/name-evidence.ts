import { type Key, keyType } from '#server/records/keys.ts';
import type { Row } from '#server/store/sightings/model.ts';
import { ANSWER_TYPES } from './pointers.ts';
import { type Area, type Survey, visitRows } from './survey.ts';

/** What is stored about one of our names. Most lists stay empty, so they are made on demand. */
export interface NameEvidence {
  /** Its addresses and aliases. */
  answers: Key[];
  /** More than a DNS answer shows that it exists. */
  corroborated: boolean;
  /** No scan, certificate or page has it. */
  onlyInDns: boolean;
  /** It has a record of a type that can carry any data. */
  hasText?: boolean;
  /** The record type and the name of each target of its records. */
  targets?: [type: string, name: Key][];
  certificates?: Key[];
  /** The names that use it as their name server. */
  delegations?: Set<Key>;
}

const TARGET_TYPES = ['CNAME', 'MX', 'NS'];
const NAMING_FIELDS = ['subjectCommonName', 'subjectAlternativeName'];

function noteSubject(evidence: NameEvidence, { kind, attribute, value }: Row): void {
  if (kind !== 'dns') {
    evidence.corroborated ||= kind !== 'name';
    evidence.onlyInDns &&= kind === 'name';
    return;
  }
  if (attribute === 'TXT' || attribute === 'NULL') evidence.hasText = true;
  // A record has a row for each month and source, and those follow one another.
  if (ANSWER_TYPES.includes(attribute) && evidence.answers.at(-1) !== value) {
    evidence.answers.push(value);
  }
  const isTarget = TARGET_TYPES.includes(attribute) && keyType(value) === 'domain';
  if (isTarget && evidence.targets?.at(-1)?.join() !== [attribute, value].join()) {
    (evidence.targets ??= []).push([attribute, value]);
  }
}

function noteValue(evidence: NameEvidence, { kind, attribute, subject }: Row): void {
  evidence.corroborated = true;
  evidence.onlyInDns &&= kind === 'dns';
  if (kind === 'certificate-field' && NAMING_FIELDS.includes(attribute)) {
    (evidence.certificates ??= []).push(subject);
  }
  if ((attribute === 'NS' || attribute === 'nameserver') && keyType(subject) === 'domain') {
    (evidence.delegations ??= new Set()).add(subject);
  }
}

/** Every name of ours in an area. A name that was only asked for is not known to exist. */
export async function readNameEvidence(
  survey: Survey,
  area: Area,
): Promise<Map<Key, NameEvidence>> {
  const names = new Map<Key, NameEvidence>();

  function evidenceOf(name: Key): NameEvidence | undefined {
    if (!names.has(name) && survey.territory.ownerOfName(name)) {
      names.set(name, { answers: [], corroborated: false, onlyInDns: true });
    }
    return names.get(name);
  }

  const asSubject = {
    side: 'subject',
    kinds: ['dns', 'name', 'certificate', 'component', 'tracker', 'cookie', 'pair'],
  } as const;
  await visitRows(survey, area, asSubject, (row) => {
    const evidence = evidenceOf(row.subject);
    if (evidence) noteSubject(evidence, row);
  });

  const asValue = {
    side: 'value',
    kinds: ['dns', 'pair', 'certificate-field', 'registration'],
    // Whoever holds an address can give it any reverse name, and a registration names itself.
    exceptAttributes: ['PTR', 'domain'],
  } as const;
  await visitRows(survey, area, asValue, (row) => {
    const evidence = evidenceOf(row.value);
    if (evidence) noteValue(evidence, row);
  });
  return names;
}
