import { cidrsAround, readAddress, readBlock } from '#contract/values/addresses.ts';
import { readName } from '#contract/values/names.ts';
import { addressKey } from '#server/records/keys.ts';
import type { Registration } from './registration.ts';

/** What a registration is for. */
export type Subject = Pick<Registration, 'type' | 'name' | 'range'>;

export function rangeHolds(range: { first: string; last: string }, address: string): boolean {
  const [first, key, last] = [range.first, address, range.last].map(addressKey);
  return Boolean(first && key && last && first <= key && key <= last);
}

export function domainSubject(text: string): Subject | null {
  const name = readName(text);
  return name?.includes('.') ? { type: 'domain', name, range: null } : null;
}

export function asSubject(text: string): Subject | null {
  const number = /^(?:AS)?(\d{1,10})\b/i.exec(text)?.[1];
  return number ? { type: 'as', name: `AS${Number(number)}`, range: null } : null;
}

function readRange(text: string): { first: string; last: string } | null {
  const [from = '', to] = text.split('-').map((part) => part.trim());
  if (to !== undefined) {
    // Some RDAP servers add a prefix length to each end.
    const [first, last] = [from, to].map((end) => readAddress(end.replace(/\/\d+$/, '')));
    return first && last ? { first, last } : null;
  }
  // LACNIC leaves out the zero octets, as in 198.51.100/24.
  const [, octets, prefix] = /^(\d+(?:\.\d+){0,2})(\/\d+)$/.exec(from) ?? [];
  const padded = `${octets}.0.0.0`.split('.').slice(0, 4).join('.');
  return readBlock(octets ? padded + prefix : from);
}

/** Reads `first - last` or a block. */
export function networkSubject(text: string): Subject | null {
  const range = readRange(text);
  if (!range) return null;
  const { first, last } = range;
  const block = cidrsAround(first)
    .flatMap((cidr) => readBlock(cidr) ?? [])
    .find((candidate) => rangeHolds(candidate, last));
  if (!block || !rangeHolds(range, last)) return null;
  return { type: 'network', name: block.cidr, range: { first, last } };
}

/** The regional registry that a server's name or a `source` line names. It registers networks and ASes. */
export function regionalRegistry(text: string | null | undefined): string | null {
  return /\b(?:afrinic|apnic|arin|lacnic|ripe)\b/i.exec(text ?? '')?.[0].toUpperCase() ?? null;
}
