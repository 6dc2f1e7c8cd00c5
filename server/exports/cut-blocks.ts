import { readAddress, readBlock } from '#contract/values/addresses.ts';
import { addressKey, type KeyRange, within } from '#server/records/keys.ts';

/** The addresses of an address or a block. Null for any other text. */
export function spanOf(text: string): KeyRange | null {
  const block = readBlock(text);
  if (block) return within(block);
  const key = readAddress(text) && addressKey(text);
  return key ? { from: key, to: key } : null;
}

/** The fewest blocks that hold all of this one but the holes inside it. */
export function blocksWithout(text: string, holes: readonly KeyRange[]): string[] {
  const block = holes.length > 0 ? readBlock(text) : null;
  if (!block) return [text];
  const { from, to } = within(block);
  const inside = holes.filter((hole) => from <= hole.from && hole.to <= to);
  if (inside.length === 0) return [text];
  if (inside.some((hole) => hole.from === from && hole.to === to)) return [];

  const halves = [block.first, block.last].flatMap(
    (address) => readBlock(`${address}/${block.prefix + 1}`) ?? [],
  );
  return halves.flatMap(({ cidr }) => blocksWithout(cidr, inside));
}
