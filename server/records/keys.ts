import { StringDecoder } from 'node:string_decoder';
import ipaddr from 'ipaddr.js';
import { readAddress } from '#contract/values/addresses.ts';
import { readName } from '#contract/values/names.ts';
import type { Value } from '#contract/values/values.ts';

/**
 * One side of a sighting, spelt so that the neighbours of a value sort beside it: subdomains and
 * address blocks are then range scans. The first character gives the type:
 *
 * - `n` a name with its labels reversed, each ending in a dot: `norg.example.www.`
 * - `4` and `6` an address in fixed-width hex: `4c0000201`
 * - `t` any other text
 */
export type Key = string & { readonly brand: 'Key' };

/** From `from` up to and including `to`. */
export interface KeyRange {
  from: Key;
  to: Key;
}

/** Longer text is cut, so that a record fits an entry of PostgreSQL's indexes. */
const MAX_TEXT_BYTES = 2000;
const DIGIT_ZERO = '0'.charCodeAt(0);
const HEX = '0123456789abcdef';

// These three run for every line of a log, where `split` would cost as much as parsing it.
function reverseLabels(name: string): Key {
  let key = 'n';
  for (let end = name.length; end > 0;) {
    const dot = name.lastIndexOf('.', end - 1);
    key += `${name.slice(dot + 1, end)}.`;
    end = dot;
  }
  return key as Key;
}

function restoreLabels(reversed: string): string {
  let end = reversed.indexOf('.');
  let name = reversed.slice(0, end);
  for (let start = end + 1; (end = reversed.indexOf('.', start)) >= 0; start = end + 1) {
    name = reversed.slice(start, end + 1) + name;
  }
  return name;
}

function ipv4Key(address: string): Key {
  let bits = 0;
  let octet = 0;
  for (let index = 0; index < address.length; index++) {
    const digit = address.charCodeAt(index) - DIGIT_ZERO;
    if (digit < 0) bits = (bits | octet) << 8;
    octet = digit < 0 ? 0 : octet * 10 + digit;
  }
  bits |= octet;

  const hex = (shift: number): number => HEX.charCodeAt((bits >>> shift) & 15);
  return String.fromCharCode(
    HEX.charCodeAt(4),
    hex(28),
    hex(24),
    hex(20),
    hex(16),
    hex(12),
    hex(8),
    hex(4),
    hex(0),
  ) as Key;
}

/** Takes the normal spelling, which is hex groups with at most one gap. */
function ipv6Key(address: string): Key {
  const [before = '', after = ''] = address.split('::').map((half) =>
    half
      .split(':')
      .map((group) => group.padStart(4, '0'))
      .join(''),
  );
  return `6${before}${after.padStart(32 - before.length, '0')}` as Key;
}

/** A line of a log gives one name several times: in its question, and in each answer. */
let lastName: { text: string; key: Key | null } = { text: '', key: null };

/** Null when the text is no DNS name. */
export function nameKey(text: string): Key | null {
  if (text !== lastName.text) {
    const name = readName(text);
    lastName = { text, key: name === null ? null : reverseLabels(name) };
  }
  return lastName.key;
}

/** Also takes `192.0.2.1`: programs do ask for that as a name, and some resolvers answer it. */
export function queriedNameKey(text: string): Key | null {
  return nameKey(text) ?? (ipaddr.IPv4.isValidFourPartDecimal(text) ? reverseLabels(text) : null);
}

/** An answer's address is read twice: for its event, and for its DNS record. */
let lastAddress: { text: string; key: Key | null } = { text: '', key: null };

/** Null when the text is no address. */
export function addressKey(text: string): Key | null {
  if (text !== lastAddress.text) {
    const address = readAddress(text);
    const toKey = address?.includes(':') ? ipv6Key : ipv4Key;
    lastAddress = { text, key: address === null ? null : toKey(address) };
  }
  return lastAddress.key;
}

/** A name or an address; null when the text is neither. */
export function hostKey(text: string): Key | null {
  return nameKey(text) ?? addressKey(text);
}

/** Text as any engine stores it and reads it back: no NUL, no half of a character, and not too long. */
export function storableText(text: string, maxBytes: number): string {
  if (text.length <= maxBytes && !/[^\t -~]/.test(text)) return text;
  const bytes = Buffer.from(text.slice(0, maxBytes).replaceAll('\0', '\ufffd'));
  return new StringDecoder().write(bytes.subarray(0, maxBytes));
}

export function textKey(text: string): Key {
  return `t${storableText(text, MAX_TEXT_BYTES)}` as Key;
}

export function valueKey(value: Value): Key {
  const isHost = value.type === 'domain' || value.type === 'ip';
  return (isHost ? hostKey(value.text) : null) ?? textKey(value.text);
}

export function keyType(key: Key): 'domain' | 'ip' | 'text' {
  if (key[0] === 'n') return 'domain';
  return key[0] === 't' ? 'text' : 'ip';
}

/** The value as people write it. */
export function keyText(key: Key): string {
  const body = key.slice(1);
  if (key[0] === 't') return body;
  if (key[0] === 'n') return restoreLabels(body);
  if (key[0] === '6') return ipaddr.fromByteArray([...Buffer.from(body, 'hex')]).toString();
  const bits = Number.parseInt(body, 16);
  return `${bits >>> 24}.${(bits >>> 16) & 255}.${(bits >>> 8) & 255}.${bits & 255}`;
}

/** Every name beneath this one, without the name itself. */
export function beneath(name: Key): KeyRange {
  return { from: `${name} ` as Key, to: `${name}~` as Key };
}

/** Every address of a block, given its first and last. */
export function within(block: { first: string; last: string }): KeyRange {
  const from = addressKey(block.first);
  const to = addressKey(block.last);
  if (!from || !to) throw new Error(`${block.first} to ${block.last} is not a range of addresses`);
  return { from, to };
}

/** The names above this one, nearest first, down to its last label. */
export function parentKeys(name: Key): Key[] {
  const parents: Key[] = [];
  for (let dot = name.indexOf('.'); dot < name.length - 1; dot = name.indexOf('.', dot + 1)) {
    if (dot < 0) break;
    parents.push(name.slice(0, dot + 1) as Key);
  }
  return parents.reverse();
}
