import { type Key, type KeyRange, keyText } from '#server/records/keys.ts';

export interface KeyBlock extends KeyRange {
  cidr: string;
}

const toNumber = (key: Key): bigint => BigInt(`0x${key.slice(1)}`);

/** The fewest CIDR blocks that make up a range of addresses, in order. */
export function blocksOf({ from, to }: KeyRange): KeyBlock[] {
  const digits = from.length - 1;
  const toKey = (number: bigint): Key =>
    `${from[0]}${number.toString(16).padStart(digits, '0')}` as Key;
  const last = toNumber(to);

  const blocks: KeyBlock[] = [];
  for (let start = toNumber(from); start <= last;) {
    let size = 1n;
    let prefix = digits * 4;
    while (start % (size * 2n) === 0n && start + size * 2n - 1n <= last) {
      size *= 2n;
      prefix--;
    }
    const first = toKey(start);
    blocks.push({ from: first, to: toKey(start + size - 1n), cidr: `${keyText(first)}/${prefix}` });
    start += size;
  }
  return blocks;
}
