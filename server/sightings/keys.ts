import ipaddr from 'ipaddr.js';
import { readAddress } from '#contract/addresses.ts';
import { readName } from '#contract/names.ts';
import type { Value } from '#contract/values.ts';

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

/** Longer text is cut, so that one record cannot bloat the indexes. */
const MAX_TEXT_LENGTH = 2048;
const HEX = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, '0'));

function reverseLabels(name: string): Key {
  return `n${name.split('.').reverse().join('.')}.` as Key;
}

/** Null when the text is no DNS name. */
export function nameKey(text: string): Key | null {
  const name = readName(text);
  return name === null ? null : reverseLabels(name);
}

/** Also takes `192.0.2.1`: programs do ask for that as a name, and some resolvers answer it. */
export function queriedNameKey(text: string): Key | null {
  return nameKey(text) ?? (ipaddr.IPv4.isValidFourPartDecimal(text) ? reverseLabels(text) : null);
}

/** Null when the text is no address. */
export function addressKey(text: string): Key | null {
  const address = readAddress(text);
  if (address === null) return null;
  const isV6 = address.includes(':');
  const bytes = isV6 ? ipaddr.IPv6.parse(address).toByteArray() : address.split('.').map(Number);
  let key = isV6 ? '6' : '4';
  for (const byte of bytes) key += HEX[byte];
  return key as Key;
}

/** An address or else a name; null when the text is neither. */
export function hostKey(text: string): Key | null {
  return addressKey(text) ?? nameKey(text);
}

export function textKey(text: string): Key {
  // The round trip mends half a surrogate pair, which would read back as another key.
  const stored = Buffer.from(text.slice(0, MAX_TEXT_LENGTH)).toString();
  return `t${stored.replaceAll('\0', '\ufffd')}` as Key;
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
  if (key[0] === 'n') return body.slice(0, -1).split('.').reverse().join('.');
  const bytes = Buffer.from(body, 'hex');
  return key[0] === '4' ? bytes.join('.') : ipaddr.fromByteArray([...bytes]).toString();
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
    parents.unshift(name.slice(0, dot + 1) as Key);
  }
  return parents;
}
