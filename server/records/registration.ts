import type { ContactField, ContactRole } from '#contract/terms/registration.ts';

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
}

/** What a registry answered. `time` is when it did, if the reply says. */
export type RegistryReply =
  | { outcome: 'found'; registration: Registration; time: number | null }
  | { outcome: 'not-found' | 'throttled' | 'unreadable'; reason: string };
