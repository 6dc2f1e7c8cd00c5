import { getPublicSuffix } from 'tldts';
import { splitName } from '#contract/values/domains.ts';
import type { TypedValue } from '#server/records/intel.ts';
import { KNOWN_RESOLVERS, WITHOUT_TENANTS } from './corrections.ts';
import type { TableName } from './tables.ts';

/** Why a report's mention does not accuse a name or an address. */
export interface Innocence {
  kind: 'popular' | 'platform' | 'resolver';
  /** The table's entry that holds it. */
  site: string;
  /** Only its parent is known, which could be a platform that no table lists. */
  isSubdomain: boolean;
}

/** Whether the tables may be hiding an attacker: a tenant, or a server that once was a resolver. */
export function isDoubtful({ kind, site, isSubdomain }: Innocence): boolean {
  return kind === 'resolver' ? !KNOWN_RESOLVERS.includes(site) : isSubdomain;
}

export type InTable = (table: TableName, entry: string) => boolean;

const WITH_PRIVATE = { allowPrivateDomains: true, extractHostname: false };
const BLOGSPOT = /^blogspot\.(?:com?\.)?[a-z]{2}$/;

/** The name or address that a value accuses as a whole. A URL with a path accuses only that page. */
export function accusedHost({ type, value }: TypedValue): string | null {
  if (type === 'domain') return value.replace(/^\*\./, '');
  if (type === 'ip') return value;
  if (type !== 'url' || !/^[^/]+\/\/[^/]+\/?$/.test(value)) return null;
  return new URL(value).hostname.replace(/^\[|\]$/g, '');
}

const isAddress = (host: string): boolean => /:|^[\d./]+$/.test(host);

/** What the tables are asked about: the host, then its parents up to the registered domain. */
export function entriesFor(host: string): string[] {
  if (isAddress(host)) return [host];
  const { primaryDomain } = splitName(host);
  const entries = [host];
  for (let name = host; name.length > primaryDomain.length; entries.push(name)) {
    name = name.slice(name.indexOf('.') + 1);
  }
  return entries;
}

const isSuffix = (name: string): boolean => getPublicSuffix(name, WITH_PRIVATE) === name;

function hasTenants(name: string, inTable: InTable): boolean {
  if (WITHOUT_TENANTS.has(name)) return false;
  if (inTable('platforms', name) || BLOGSPOT.test(name)) return true;
  // A rule such as `*.compute-1.amazonaws.com` makes a suffix of each tenant's own machine.
  if (isSuffix(`any.${name}`)) return true;
  return isSuffix(name) && !isSuffix(name.replace(/^[^.]+/, 'any'));
}

/** The nearest entry decides, so a tenant is not cleared by its platform's popularity. */
export function innocenceOf(host: string, inTable: InTable): Innocence | 'tenant' | null {
  if (isAddress(host)) {
    const isResolver = inTable('resolvers', host);
    return isResolver ? { kind: 'resolver', site: host, isSubdomain: false } : null;
  }
  for (const site of entriesFor(host)) {
    const isSubdomain = host !== site && host !== `www.${site}`;
    if (hasTenants(site, inTable)) {
      return isSubdomain ? 'tenant' : { kind: 'platform', site, isSubdomain };
    }
    if (inTable('popular', site) || WITHOUT_TENANTS.has(site)) {
      return { kind: 'popular', site, isSubdomain };
    }
    if (inTable('services', site) && !isSubdomain) return { kind: 'platform', site, isSubdomain };
  }
  return null;
}
