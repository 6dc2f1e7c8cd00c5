import {
  CONTACT_ROLES,
  type ContactField,
  type ContactRole,
} from '#contract/terms/registration.ts';

export type Contact = Partial<Record<ContactField, string>>;

/** The body of a `registration` document. Redacted and absent values are null or left out. */
export interface Registration {
  type: 'domain' | 'network' | 'as';
  /** `example.com`, `AS64500`, or the smallest block that holds the whole network. */
  name: string;
  /** A network's first and last address, which need not make a block. */
  range: { first: string; last: string } | null;
  /** The registry's name for a network or an AS. */
  label: string | null;
  registrar: string | null;
  whoisServer: string | null;
  /** ISO 8601 in UTC, or `YYYY-MM-DD` where the registry gives no time of day. */
  registered: string | null;
  updated: string | null;
  expires: string | null;
  statuses: string[];
  nameServers: string[];
  contacts: Partial<Record<ContactRole, Contact>>;
  rawText: string;
  /** Only the registry's part: the server that it refers to gave no record. */
  partial?: true;
}

/** The kind of the document which says that a domain was not registered. */
export const NO_REGISTRATION = 'no-registration';

export interface NoRegistration {
  rawText: string;
}

/** What a registry answered. `time` is when it did, if the reply says. */
export type RegistryReply =
  | { outcome: 'found'; registration: Registration; time: number | null }
  | { outcome: 'not-found'; name: string | null; rawText: string; time: number | null }
  | { outcome: 'throttled' | 'unreadable'; reason: string };

export const NO_RECORD: RegistryReply = {
  outcome: 'not-found',
  name: null,
  rawText: '',
  time: null,
};

/**
 * The registry's record, with its gaps filled from another. Registrars word and date things their
 * own way, so only the registry's values stay the same whether or not the registrar answers.
 */
export function withGapsFilled(record: Registration, other: Registration): Registration {
  const roles = CONTACT_ROLES.filter((role) => record.contacts[role] ?? other.contacts[role]);
  return {
    ...record,
    registrar: record.registrar ?? other.registrar,
    whoisServer: record.whoisServer ?? other.whoisServer,
    registered: record.registered ?? other.registered,
    updated: record.updated ?? other.updated,
    expires: record.expires ?? other.expires,
    statuses: record.statuses.length > 0 ? record.statuses : other.statuses,
    nameServers: record.nameServers.length > 0 ? record.nameServers : other.nameServers,
    contacts: Object.fromEntries(
      roles.map((role) => [role, { ...other.contacts[role], ...record.contacts[role] }]),
    ),
  };
}
