import { parse } from 'tldts';
import { ASSET_TYPE_LABELS, type AssetType, type SeedType } from '#contract/terms/inventory.ts';
import { addressScope, readBlock } from '#contract/values/addresses.ts';
import { splitName } from '#contract/values/domains.ts';
import { readValue, type Value } from '#contract/values/values.ts';
import { invalid } from '#server/platform/errors.ts';
import { foldText } from '#server/records/fold-text.ts';
import { type Key, keyText, nameKey, textKey, valueKey } from '#server/records/keys.ts';
import { readType, shown } from './words.ts';

/** What an asset or a seed is, apart from whose it is. */
export interface Identity<Type extends SeedType = AssetType> {
  type: Type;
  key: Key;
}

/** The shortest prefixes that one owner plausibly holds. */
const SHORTEST_PREFIX = { 4: 12, 6: 29 };
const SHORTEST_PRIVATE_PREFIX = 8;
const CERTIFICATE_ID = /^(?:serial|fields)-[\da-f]{24}$/;
const ORGANIZATION = /^org(?:ani[sz]ation)?:\s*(\S.*)$/i;

const TYPES_OF_VALUE: Record<Value['type'], AssetType[]> = {
  domain: ['DOMAIN', 'HOST'],
  ip: ['IP_ADDRESS'],
  cidr: ['IP_BLOCK'],
  url: ['PAGE'],
  email: ['CONTACT'],
  hash: ['SSL_CERT'],
  asn: ['AS'],
  cve: [],
};

export function idOf({ type, key }: Identity<SeedType>): string {
  return `${type} ${key}`;
}

/** A registrable name is a domain, and any other a host. */
export function nameIdentity(key: Key): Identity {
  return { type: splitName(keyText(key)).kind === 'domain' ? 'DOMAIN' : 'HOST', key };
}

/** What one owner holds of a name. Under a suffix that a hoster shares out, that is a host. */
export function ownersDomain(key: Key): Key | null {
  const name = keyText(key).replace(/^\*\./, '');
  const { domain } = parse(name, { extractHostname: false, allowPrivateDomains: true });
  return domain && splitName(name).knownSuffix ? nameKey(domain) : null;
}

/** An asset as people or clients name it. Without a type, the value decides. */
export function readAsset(text: string, type?: AssetType): Identity {
  // A certificate log gives no hash, so such a certificate is listed under its own id.
  if (CERTIFICATE_ID.test(text) && (type ?? 'SSL_CERT') === 'SSL_CERT') {
    return { type: 'SSL_CERT', key: textKey(text) };
  }
  const value = readValue(type === 'AS' && /^\d+$/.test(text.trim()) ? `AS${text.trim()}` : text);
  const isWord = value?.type === 'domain' && !value.text.includes('.');
  const [usual, ...others] = value && !isWord ? TYPES_OF_VALUE[value.type] : [];
  if (!value || !usual || (type && type !== usual && !others.includes(type))) {
    const expected = type
      ? ASSET_TYPE_LABELS[type]
      : 'domain, host, address, block, AS number, URL, e-mail address or certificate hash';
    throw invalid(`${shown(text)} is not a valid ${expected}.`);
  }
  const key = valueKey(value);
  return value.type === 'domain' && type !== 'HOST'
    ? nameIdentity(key)
    : { type: usual === 'DOMAIN' ? 'HOST' : usual, key };
}

export function readGivenAsset({ name, type }: { name: string; type?: string }): Identity {
  return readAsset(name, type ? readType(type) : undefined);
}

/** Refuses what, once approved, would make strangers' assets ours. */
export function requireOwnable({ type, key }: Identity<SeedType>): void {
  const name = keyText(key);
  if (type === 'DOMAIN' || type === 'HOST') {
    const { domain } = parse(name, { extractHostname: false, allowPrivateDomains: true });
    if (domain) return;
    throw invalid(`${name} is a public suffix: the names under it belong to many owners.`);
  }
  const block = type === 'IP_BLOCK' ? readBlock(name) : null;
  if (!block) return;
  const isPrivate = addressScope(block.first) === 'private';
  const shortest = isPrivate ? SHORTEST_PRIVATE_PREFIX : SHORTEST_PREFIX[block.version];
  if (block.prefix >= shortest) return;
  throw invalid(`${name} is too large to have one owner. Give blocks of /${shortest} or smaller.`);
}

/** A pasted home page or wildcard stands for its name, and `org: Name` for a registrant. */
export function readSeed(text: string): Identity<SeedType> {
  const organization = ORGANIZATION.exec(text.trim())?.[1];
  if (organization) return { type: 'ORGANIZATION', key: textKey(foldText(organization)) };
  const value = readValue(text);
  if (value?.type === 'url') return readAsset(value.host);
  const name = value?.type === 'domain' ? nameKey(value.text.replace(/^\*\./, '')) : null;
  if (!name) return readAsset(text);
  const seed = nameIdentity(name);
  if (!keyText(name).includes('.') && splitName(keyText(name)).knownSuffix) requireOwnable(seed);
  return readAsset(keyText(name));
}

/** The value that a lookup of this asset is made with, if there is one. */
export function valueOfAsset({ key }: Identity): Value | null {
  return readValue(keyText(key));
}
