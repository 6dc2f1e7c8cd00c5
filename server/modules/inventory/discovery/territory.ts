import type { SeedType } from '#contract/terms/inventory.ts';
import { readBlock } from '#contract/values/addresses.ts';
import { type Identity, idOf } from '#server/modules/inventory/identity.ts';
import {
  type Key,
  type KeyRange,
  keyText,
  keyType,
  parentKeys,
  within,
} from '#server/records/keys.ts';

/** A seed, or an asset that a person approved or that an approved AS announces. */
export interface Anchor extends Identity<SeedType> {
  isSeed?: boolean;
}

interface OwnedRange extends KeyRange {
  owner: Identity;
}

export function rangeOf({ type, key }: Identity<SeedType>): KeyRange | null {
  if (type === 'IP_ADDRESS') return { from: key, to: key };
  const block = type === 'IP_BLOCK' ? readBlock(keyText(key)) : null;
  return block && within(block);
}

/** Blocks nest or are apart, so the outermost ones can be searched by halving. */
function outermost<Range extends KeyRange>(ranges: readonly Range[]): Range[] {
  const sorted = ranges.toSorted((a, b) => compareKeys(a.from, b.from) || compareKeys(b.to, a.to));
  const kept: Range[] = [];
  for (const range of sorted) if (range.from > (kept.at(-1)?.to ?? '')) kept.push(range);
  return kept;
}

export function compareKeys(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

function rangeAround<Range extends KeyRange>(
  ranges: readonly Range[],
  key: Key,
): Range | undefined {
  let [low, high] = [0, ranges.length - 1];
  while (low <= high) {
    const middle = (low + high) >> 1;
    const range = ranges[middle];
    if (!range || (range.from <= key && key <= range.to)) return range;
    if (key < range.from) high = middle - 1;
    else low = middle + 1;
  }
  return undefined;
}

/** What people have said is theirs, and what is not. All of discovery follows from this. */
export class Territory {
  readonly blocks: OwnedRange[];
  private readonly names = new Map<Key, Identity>();
  private readonly excludedKeys: Set<Key>;
  private readonly excludedBlocks: KeyRange[];

  /** `rejected` holds the ids of assets to which a person gave any state but approved. */
  constructor(
    readonly anchors: readonly Anchor[],
    exclusions: readonly Identity<SeedType>[],
    private readonly rejected: ReadonlySet<string>,
  ) {
    const blocks: OwnedRange[] = [];
    for (const { type, key } of anchors) {
      if (type === 'ORGANIZATION') continue;
      const range = rangeOf({ type, key });
      if (range) blocks.push({ ...range, owner: { type, key } });
      if (type === 'DOMAIN' || (type === 'HOST' && !this.names.has(key))) {
        this.names.set(key, { type, key });
      }
    }
    this.blocks = outermost(blocks);
    this.excludedKeys = new Set(exclusions.map(({ key }) => key));
    this.excludedBlocks = outermost(exclusions.flatMap((each) => rangeOf(each) ?? []));
  }

  /** Each range holds an approved name and all beneath it. */
  nameRanges(): KeyRange[] {
    return outermost([...this.names.keys()].map((key) => ({ from: key, to: `${key}~` as Key })));
  }

  /** The nearest approved name at or above this one, unless an exclusion is nearer. */
  ownerOfName(key: Key): Identity | null {
    const nearest = this.nearestMark(key);
    return (nearest && this.names.get(nearest)) ?? null;
  }

  ownerOfAddress(key: Key): Identity | null {
    return rangeAround(this.blocks, key)?.owner ?? null;
  }

  /** It is ours, and nobody has said otherwise. Only such a host leads on to other assets. */
  isOwnHost(key: Key): boolean {
    return this.ownerOfName(key) !== null && !this.rejects({ type: 'HOST', key });
  }

  isStranger(name: Key): boolean {
    return this.nearestMark(name) === undefined;
  }

  rejects(asset: Identity<SeedType>): boolean {
    return this.rejected.has(idOf(asset));
  }

  excludes(asset: Identity): boolean {
    if (keyType(asset.key) === 'domain') {
      const nearest = this.nearestMark(asset.key);
      return nearest !== undefined && !this.names.has(nearest);
    }
    const range = rangeOf(asset);
    if (!range) return this.excludedKeys.has(asset.key);
    return range.to <= (rangeAround(this.excludedBlocks, range.from)?.to ?? '');
  }

  private nearestMark(key: Key): Key | undefined {
    const isMarked = (name: Key): boolean => this.names.has(name) || this.excludedKeys.has(name);
    return isMarked(key) ? key : parentKeys(key).find(isMarked);
  }
}
