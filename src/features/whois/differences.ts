import { CONTACT_ROLES, type RegistrationField } from '#contract/registration.ts';
import type { WhoisRecord } from '#contract/routes/whois.ts';
import { CONTACT_ROWS, ROLE_LABELS } from './contacts.ts';

export interface ComparedField {
  label: string;
  /** How to draw a value: as a time, as a pivot on this field, or else as text. */
  kind?: 'time' | RegistrationField;
  read: (record: WhoisRecord) => string | string[] | null | undefined;
}

const FIELDS: ComparedField[] = [
  { label: 'Registrar', kind: 'registrar', read: (record) => record.registrar },
  { label: 'Name', read: (record) => record.label },
  { label: 'Range', read: ({ range }) => range && `${range.first} – ${range.last}` },
  { label: 'Registered', kind: 'time', read: ({ dates }) => dates.registered },
  { label: 'Updated', kind: 'time', read: ({ dates }) => dates.updated },
  { label: 'Expires', kind: 'time', read: ({ dates }) => dates.expires },
  { label: 'Status', read: (record) => record.domainStatus?.split(',') },
  { label: 'Name servers', kind: 'nameserver', read: (record) => record.nameServers },
  { label: 'WHOIS server', read: (record) => record.whoisServer },
  ...CONTACT_ROLES.flatMap((role) =>
    CONTACT_ROWS.map(({ field, label, pivot }): ComparedField => ({
      label: `${ROLE_LABELS[role]} ${label.toLowerCase()}`,
      kind: pivot,
      read: (record) => record[role][field],
    })),
  ),
];

export interface Difference extends ComparedField {
  before: string[];
  after: string[];
  changed: boolean;
}

/** Every field that either record has. */
export function compareRecords(earlier: WhoisRecord, later: WhoisRecord): Difference[] {
  return FIELDS.flatMap((field) => {
    const before = [field.read(earlier) ?? []].flat();
    const after = [field.read(later) ?? []].flat();
    const changed = before.length !== after.length || before.some((old) => !after.includes(old));
    return before.length + after.length > 0 ? [{ ...field, before, after, changed }] : [];
  });
}
