import type { LookAlikeReason } from '#contract/terms/look-alikes.ts';
import { unicodeName } from '#contract/values/names.ts';
import { type Alignment, alignments, COST } from './alignment.ts';
import { type Brand, brandOf, type Registered, splitAtSuffix } from './brand.ts';
import { candidateFinder } from './candidates.ts';
import { largestBudget, scoreOf, type Setting, settingOf } from './judge.ts';
import { fold } from './letters.ts';

export interface Resemblance {
  /** The watched domain or brand. */
  resembles: string;
  reasons: LookAlikeReason[];
  /** From 0 to 100. From 60 up, it is likely to be meant. */
  score: number;
  /** The part that resembles the brand, and the characters that differ, in the name's Unicode form. */
  spans: [start: number, end: number][];
  differing: number[];
}

function reasonsFor(
  name: Registered,
  brand: Brand,
  found: Alignment,
  setting: Setting,
): LookAlikeReason[] {
  const costs = found.edits.map((edit) => edit.cost);
  const labelAround =
    name.labels.slice(0, found.start).replace(/.*\./, '') +
    name.labels.slice(found.end).replace(/\..*/, '');
  const part = name.labels.slice(found.start, found.end);
  const holds: [LookAlikeReason, boolean][] = [
    ['misspelling', costs.some((cost) => cost >= COST.slip)],
    ['look-alike-characters', costs.some((cost) => cost < COST.slip && cost !== COST.separator)],
    ['added-words', labelAround !== ''],
    ['other-suffix', setting.isWholeName && !setting.sameSuffix],
    ['split', costs.includes(COST.separator) && part !== brand.label],
    ['subdomain', setting.inSubdomain],
  ];
  const reasons = holds.filter(([, isSo]) => isSo).map(([reason]) => reason);
  // All that is left is the brand without its hyphen.
  return reasons.length > 0 ? reasons : ['misspelling'];
}

function bestResemblance(name: Registered, brand: Brand): Resemblance | null {
  const spelling = { written: name.labels, folded: fold(name.labels) };
  const cheapestFirst = alignments(spelling, brand, largestBudget(brand)).sort(
    (a, b) => a.cost - b.cost,
  );
  let best: Resemblance | null = null;

  for (const found of cheapestFirst) {
    const setting = settingOf(name, brand, found);
    const score = scoreOf(name.labels.slice(found.start, found.end), brand, found.cost, setting);
    if (score === null || score <= (best?.score ?? 0)) continue;
    const differing = found.edits.flatMap(({ at, length }) => (length === 2 ? [at, at + 1] : [at]));
    best = {
      resembles: brand.watched,
      reasons: reasonsFor(name, brand, found, setting),
      score,
      spans: [[found.start, found.end]],
      differing: [...new Set(differing.map((index) => Math.min(index, found.end - 1)))],
    };
  }
  return best;
}

/**
 * Scores normal names against watched domains and brand words, best first.
 * Names under a watched domain resemble nothing.
 */
export function lookAlikeScorer(watched: readonly string[]): (name: string) => Resemblance[] {
  const brands = watched.map(brandOf).filter((brand) => brand.folded.length > 1);
  const ownDomains = new Set(brands.map((brand) => brand.domain));
  const candidatesFor = candidateFinder(brands);

  return (name) => {
    const candidates = candidatesFor(unicodeName(name) ?? name);
    if (candidates.length === 0) return [];
    const registered = splitAtSuffix(name);
    if (registered.domain === null || ownDomains.has(registered.domain)) return [];
    return candidates
      .flatMap((brand) => bestResemblance(registered, brand) ?? [])
      .sort((a, b) => b.score - a.score);
  };
}
