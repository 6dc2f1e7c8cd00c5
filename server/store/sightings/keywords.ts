import type { Fact, Kind } from '#server/records/fact.ts';
import { type Key, keyText, keyType } from '#server/records/keys.ts';

/** Each is searched apart, so that a flood of names never crowds out a registrant. */
export const TERM_FAMILIES = ['name', 'registration', 'certificate'] as const;
export type TermFamily = (typeof TERM_FAMILIES)[number];

const FAMILY_OF_KIND: Partial<Record<Kind, TermFamily>> = {
  dns: 'name',
  name: 'name',
  registration: 'registration',
  'certificate-field': 'certificate',
};

/** Uncapped, a keyword such as `com` takes seconds. */
export const MOST_MATCHES = 2000;

export interface TermMatches {
  keys: Key[];
  /** There were more candidates than were examined. */
  partial: boolean;
}

/** The keys of these facts that a keyword should find. */
export function termsOf(facts: readonly Fact[]): Map<TermFamily, Set<Key>> {
  const terms = new Map<TermFamily, Set<Key>>();
  for (const { kind, subject, value } of facts) {
    const family = FAMILY_OF_KIND[kind];
    if (!family) continue;
    const keys = terms.get(family) ?? new Set();
    terms.set(family, keys);
    if (family === 'name' && keyType(subject) === 'domain') keys.add(subject);
    if (family !== 'name' || keyType(value) === 'domain') keys.add(value);
  }
  return terms;
}

/** What a keyword, in lower case, is looked for in. */
export function searchedText(key: Key): string {
  return keyText(key).toLowerCase();
}
