import { blocksOfRange, readAddress } from '#contract/values/addresses.ts';
import { refang } from '#contract/values/defang.ts';
import type { TypedValue } from '#server/records/intel.ts';
import { Rejection } from '#server/records/sink.ts';

const SHORTEST_PREFIX = { 4: 10, 6: 24 };
const DASHED = /^([\da-f.:]+)\s*[-–—]\s*([\da-f.:]+)$/i;

const headings = (ends: string[]): string[] =>
  ends.flatMap((end) =>
    ['ip', 'address', 'ipaddress', 'range'].flatMap((noun) => [end + noun, noun + end]),
  );

/** The names of a range's two columns, as `plainHeading` spells them. */
export const RANGE_STARTS = [...headings(['start', 'first', 'begin']), 'ipfrom', 'fromip', 'start'];
export const RANGE_ENDS = [...headings(['end', 'last']), 'ipto', 'toip', 'end'];

/** Why a block is refused as an indicator, or null. */
export function explainTooWide({ type, value }: TypedValue): string | null {
  if (type !== 'ip' || !value.includes('/')) return null;
  const shortest = SHORTEST_PREFIX[value.includes(':') ? 6 : 4];
  if (Number(value.split('/')[1]) >= shortest) return null;
  return `the block ${value} is wider than /${shortest}, so it would accuse unrelated networks`;
}

/** Rejects the entry if one of its blocks is too wide. */
export function refuseWideBlocks(values: TypedValue[]): void {
  const reason = values.map(explainTooWide).find(Boolean);
  if (reason) throw new Rejection(reason);
}

/** The addresses and blocks that hold exactly a range. None if the texts are not its two ends. */
export function partsOfRange(from: string, to: string): string[] {
  const [first, last] = [readAddress(refang(from)), readAddress(refang(to))];
  const blocks = first && last ? blocksOfRange(first, last) : [];
  return blocks.map((block) => (block.first === block.last ? block.first : block.cidr));
}

/** The same, for a field that holds one value, where a dash can only mean a range. */
export function partsOfDashedRange(text: string): string[] {
  const [, from, to] = /[-–—]/.test(text) ? (DASHED.exec(refang(text).trim()) ?? []) : [];
  return from && to ? partsOfRange(from, to) : [];
}
