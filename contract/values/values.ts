import { addressScope, readAddress, readBlock } from './addresses.ts';
import { refang } from './defang.ts';
import { readName } from './names.ts';

export const VALUE_TYPES = ['domain', 'ip', 'cidr', 'url', 'email', 'hash', 'asn', 'cve'] as const;
export type ValueType = (typeof VALUE_TYPES)[number];
export type HashAlgorithm = 'md5' | 'sha1' | 'sha256' | 'sha512' | 'ja4';

/** `text` is the value's one normal spelling. `domain` covers hosts too: see `domains.ts`. */
export type Value =
  | { type: 'domain'; text: string }
  | { type: 'ip'; text: string; version: 4 | 6 }
  | { type: 'cidr'; text: string; first: string; last: string }
  | { type: 'url'; text: string; host: string }
  | { type: 'email'; text: string; host: string }
  | { type: 'hash'; text: string; algorithm: HashAlgorithm }
  | { type: 'asn'; text: string; number: number }
  | { type: 'cve'; text: string };

export const VALUE_LABELS: Record<ValueType, string> = {
  domain: 'domain',
  ip: 'IP address',
  cidr: 'address block',
  url: 'URL',
  email: 'e-mail address',
  hash: 'hash',
  asn: 'AS number',
  cve: 'CVE',
};

const HASH_BY_LENGTH: Record<number, HashAlgorithm> = {
  32: 'md5',
  40: 'sha1',
  64: 'sha256',
  128: 'sha512',
};
/** The protocol, version, server name, counts and ALPN, then two cut hashes. */
const JA4 = /^[tqd][\dsd]\d[di]\d{4}[a-z\d]{2}_[\da-f]{12}_[\da-f]{12}$/i;
const MAX_AS_NUMBER = 2 ** 32 - 1;
const MAX_PORT = 65_535;
const WRAPPED = /^(?:"(.*)"|'(.*)'|<(.*)>|“(.*)”|`(.*)`)$/s;
/** Most values, and nothing but a name or an address can be written so. */
const PLAIN_HOST = /^[a-z0-9-]+(?:\.[a-z0-9-]+)+$/;
const SCHEME = /^(?:https?|ftps?|wss?):\/\//i;

export const isJa4 = (text: string): boolean => JA4.test(text);

function readHash(text: string): Value | null {
  if (isJa4(text)) return { type: 'hash', text: text.toLowerCase(), algorithm: 'ja4' };
  const hex = /^(?:[0-9a-f]{2}:){15,}[0-9a-f]{2}$/i.test(text) ? text.replaceAll(':', '') : text;
  const algorithm = HASH_BY_LENGTH[hex.length];
  if (!algorithm || !/^[0-9a-f]+$/i.test(hex)) return null;
  return { type: 'hash', text: hex.toLowerCase(), algorithm };
}

function readCve(text: string): Value | null {
  const parts = /^cve[-_ \u2010-\u2015](\d{4})[-_ \u2010-\u2015](\d{4,})$/i.exec(text);
  return parts && { type: 'cve', text: `CVE-${parts[1]}-${parts[2]}` };
}

function readAsNumber(text: string): Value | null {
  const number = Number(/^asn? ?(\d{1,10})$/i.exec(text)?.[1]);
  return number <= MAX_AS_NUMBER ? { type: 'asn', text: `AS${number}`, number } : null;
}

/**
 * 192.0.2.77/24 is how people write an address with its network, but 192.0.2.203/1 is a page with
 * a short path. Taken for a block, it would name half the internet.
 */
function isPageOnAddress(text: string): boolean {
  const [, base = '', digits] = /^([\d.]+)\/(\d+)$/.exec(text) ?? [];
  const address = readAddress(base);
  if (!address || address.endsWith('.0')) return false;
  const number = Number(digits);
  return number < 8 || number > 33 || (number < 16 && addressScope(address) === 'public');
}

function readCidr(text: string): Value | null {
  const block = !text.includes('/') || isPageOnAddress(text) ? null : readBlock(text);
  return block && { type: 'cidr', text: block.cidr, first: block.first, last: block.last };
}

function asAddress(text: string): Value | null {
  const address = readAddress(text);
  return address ? { type: 'ip', text: address, version: address.includes(':') ? 6 : 4 } : null;
}

function asName(text: string): Value | null {
  const name = readName(text);
  return name ? { type: 'domain', text: name } : null;
}

/** A name or an address, with any port dropped, such as `:80` or `:80/tcp`. */
function readHost(text: string): Value | null {
  if (PLAIN_HOST.test(text)) return asAddress(text) ?? asName(text);
  const [, host = text, port = 0] =
    /^(\[.+\]|[^:]+):(\d{1,5})(?:\/(?:tcp|udp))?$/i.exec(text) ?? [];
  if (Number(port) > MAX_PORT) return null;
  // East Asian keyboards type full-width digits and their own full stop.
  const narrow = host.normalize('NFKC').replaceAll('。', '.').replace(/\.$/, '');
  return asAddress(narrow) ?? asName(host);
}

function readEmail(text: string): Value | null {
  const [, mailbox, domain = ''] =
    /^(?:mailto:)?([^\s@/:<>"]{1,64})@([^.]+\..+)$/i.exec(text) ?? [];
  const host = readName(domain);
  if (!mailbox || !host) return null;
  return { type: 'email', text: `${mailbox.toLowerCase()}@${host}`, host };
}

function readUrl(text: string): Value | null {
  const hasScheme = SCHEME.test(text);
  // Without a scheme, 192.0.2.0/33 is a mistyped block and not a page.
  const isMistyped = /^[\d.]+\/\d+$/.test(text) && !isPageOnAddress(text);
  const isBarePage = /^[^\s/.]+\.[^\s/]+\/\S*$/.test(text) && !isMistyped;
  const address = hasScheme ? text : `http://${text}`;
  if ((!hasScheme && !isBarePage) || !URL.canParse(address)) return null;
  const url = new URL(address);
  const host = readHost(url.hostname);
  if (!host) return null;
  if (host.type === 'domain' && url.hostname !== host.text) url.hostname = host.text;
  return { type: 'url', text: url.href, host: host.text };
}

const READERS = [readHash, readCve, readAsNumber, readCidr, readHost, readEmail, readUrl];

/** Types and normalises a value as people type, paste or defang it. Null if it is none. */
export function readValue(input: string): Value | null {
  if (PLAIN_HOST.test(input)) return asAddress(input) ?? asName(input);
  const text = refang(input).trim().replace(WRAPPED, '$1$2$3$4$5').trim();
  if (SCHEME.test(text)) return readUrl(text);
  for (const read of READERS) {
    const value = read(text);
    if (value) return value;
  }
  return null;
}

/** Why a text was refused where one of `types` (or, if none, any value) was expected. */
export function explainUnreadable(text: string, types: readonly ValueType[] = []): string {
  const labels = (types.length > 0 ? types : VALUE_TYPES).map((type) => VALUE_LABELS[type]);
  const expected = new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(labels);
  const shown = text.length > 80 ? `${text.slice(0, 80)}…` : text;
  return `"${shown}" is not a valid ${expected}`;
}

/** The host of a URL or an e-mail address; any other value as it is. */
export function hostOrSelf(value: Value): Value {
  return 'host' in value ? (readValue(value.host) ?? value) : value;
}
