import type { Key } from './keys.ts';

/**
 * Every lookup is one shape, so every pivot is the same query read forwards or backwards.
 * `docs/architecture.md` lists the subject, attribute and value of each kind.
 */
export type Kind =
  | 'dns'
  | 'name'
  | 'certificate'
  | 'service'
  | 'component'
  | 'tracker'
  | 'cookie'
  | 'cookie-domain'
  | 'pair'
  | 'registration'
  | 'certificate-field'
  | 'contact'
  | 'lease';

/** What a sighting says, apart from who saw it and when. */
export interface Fact {
  kind: Kind;
  subject: Key;
  attribute: string;
  value: Key;
}

/** What our own machines did and were called. It is never shared, and has a retention of its own. */
export const OWN_KINDS: readonly Kind[] = ['contact', 'lease'];
