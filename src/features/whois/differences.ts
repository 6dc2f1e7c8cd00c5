import type { WhoisRecord } from '#contract/routes/lookup/whois.ts';
import {
  comparableStatus,
  CONTACT_ROLES,
  type ContactRole,
  type RegistrationField,
} from '#contract/terms/registration.ts';
import { CONTACT_ROWS } from './contacts.ts';

interface ComparedField {
  label: string;
  /** How to draw a value: as a time, as a pivot on this field, or else as text. */
  kind?: 'time' | RegistrationField;
  read: (record: WhoisRecord) => string | string[] | null | undefined;
  /** For a field whose values have several spellings: the form in which to compare them. */
  comparable?: (value: string) => string;
}

const FIELDS: ComparedField[] = [
  { label: 'Registrar', kind: 'registrar', read: (record) => record.registrar },
  { label: 'Registry name', read: (record) => record.label },
  { label: 'Range', read: ({ range }) => range && `${range.first} – ${range.last}` },
  { label: 'Registered', kind: 'time', read: ({ dates }) => dates.registered },
  { label: 'Updated', kind: 'time', read: ({ dates }) => dates.updated },
  { label: 'Expires', kind: 'time', read: ({ dates }) => dates.expires },
  {
    label: 'Status',
    read: (record) => record.domainStatus?.split(','),
    comparable: comparableStatus,
  },
  { label: 'Name servers', kind: 'nameserver', read: (record) => record.nameServers },
  { label: 'WHOIS server', read: (record) => record.whoisServer },
];

export interface Difference extends Omit<ComparedField, 'read' | 'comparable'> {
  /** The contacts in which the field went the same way. */
  roles: ContactRole[];
  before: string[];
  after: string[];
  /** The values that only one of the two sides has. */
  changed: string[];
}

function compareField(
  { read, comparable = (value) => value, ...field }: ComparedField,
  records: [WhoisRecord, WhoisRecord],
): Difference {
  const [before = [], after = []] = records.map((record) => [read(record) ?? []].flat());
  const missing = (values: string[], others: string[]): string[] =>
    values.filter((value) => !others.map(comparable).includes(comparable(value)));
  const changed = [...missing(before, after), ...missing(after, before)];
  return { ...field, roles: [], before, after, changed };
}

function compareContacts(records: [WhoisRecord, WhoisRecord]): Difference[] {
  return CONTACT_ROWS.flatMap(({ field, label, pivot: kind }) => {
    const byValues = new Map<string, Difference>();
    for (const role of CONTACT_ROLES) {
      const found = compareField({ label, kind, read: (record) => record[role][field] }, records);
      const values = JSON.stringify([found.before, found.after]);
      byValues.set(values, { ...found, roles: [...(byValues.get(values)?.roles ?? []), role] });
    }
    return [...byValues.values()];
  });
}

/** Every field that either record has. */
export function compareRecords(
  ...records: [earlier: WhoisRecord, later: WhoisRecord]
): Difference[] {
  const all = [...FIELDS.map((field) => compareField(field, records)), ...compareContacts(records)];
  return all.filter(({ before, after }) => before.length + after.length > 0);
}
