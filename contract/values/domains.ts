import { parse } from 'tldts';

export interface NameParts {
  /** A registrable `domain`, a `host` beneath one, or a public `suffix` such as co.uk. */
  kind: 'domain' | 'host' | 'suffix';
  primaryDomain: string;
  suffix: string;
  /** The suffix is delegated, or reserved for examples and tests. */
  knownSuffix: boolean;
}

const RESERVED_SUFFIXES = new Set(['example', 'test', 'invalid']);

/**
 * Splits a normal name at its public suffix. Apart from `names.ts` because the suffix list is
 * too large for the dashboard's first load.
 */
export function splitName(name: string): NameParts {
  const { domain, publicSuffix, isIcann } = parse(name, { extractHostname: false });
  const suffix = publicSuffix ?? name;
  const knownSuffix = isIcann === true || RESERVED_SUFFIXES.has(suffix);
  if (!domain) return { kind: 'suffix', primaryDomain: name, suffix, knownSuffix };
  return { kind: domain === name ? 'domain' : 'host', primaryDomain: domain, suffix, knownSuffix };
}
