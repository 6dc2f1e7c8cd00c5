// Decides whether an alignment is an imitation or a coincidence, from what stands around it.
import { type Alignment, COST } from './alignment.ts';
import type { Brand, Registered } from './brand.ts';
import { isSeparator } from './letters.ts';
import { hasLure, isBetweenWords, isInsideWord, isWord } from './words.ts';

export interface Setting {
  /** The letters that touch it on each side. */
  before: string;
  after: string;
  inSubdomain: boolean;
  /** It is all of the registered name, apart from the suffix. */
  isWholeName: boolean;
  sameSuffix: boolean;
  /** A word such as "login" is near, or a suffix is spelled out after it, as in acme.com.kit.example. */
  isBaited: boolean;
}

const LEADING_LETTERS = /^\p{L}*/u;
const TRAILING_LETTERS = /\p{L}*$/u;

/** Whether one of the next two words is the brand's own suffix, or the "co" of co.uk and its like. */
function spellsSuffix(right: string, { suffix }: Brand): boolean {
  const firstLabels = ['co', ...(suffix ?? 'com').split('.', 1)];
  return right.split(/[.-]/, 3).some((word) => firstLabels.includes(word));
}

export function settingOf(name: Registered, brand: Brand, { start, end }: Alignment): Setting {
  const [left, right] = [name.labels.slice(0, start), name.labels.slice(end)];
  const inSubdomain = right.includes('.');
  // A site's own "login" host says nothing about its registered name, nor the other way round.
  const leftOfIt = inSubdomain ? left : left.slice(left.lastIndexOf('.') + 1);
  const rightOfIt = inSubdomain ? right.slice(0, right.lastIndexOf('.')) : right;
  return {
    before: TRAILING_LETTERS.exec(left)?.[0] ?? '',
    after: LEADING_LETTERS.exec(right)?.[0] ?? '',
    inSubdomain,
    isWholeName: leftOfIt === '' && right === '',
    sameSuffix: name.suffix === brand.suffix,
    isBaited: hasLure(`${leftOfIt}.${rightOfIt}`) || spellsSuffix(rightOfIt, brand),
  };
}

/** The most that the differences may cost. A short brand is near to many innocent words. */
function budgetOf(length: number, setting: Setting): number {
  const { before, after, isWholeName, sameSuffix, isBaited } = setting;
  const standsAlone = before === '' && after === '';

  if (isWholeName && sameSuffix && length < 4) return 2 * COST.lookAlike;
  if (isWholeName && sameSuffix) return length < 6 ? COST.other : COST.other + COST.foreign;
  if (length < 4) return standsAlone || isBaited ? COST.foreign : -1;
  if (length < 6) {
    if (standsAlone) return isBaited ? COST.other : COST.lookAlike;
    return isBaited && length > 4 ? COST.lookAlike : COST.foreign;
  }
  if (standsAlone) {
    if (isBaited) return 2 * COST.slip;
    return length < 8 ? COST.slip : COST.other + COST.foreign;
  }
  if (isBaited) return COST.slip + COST.lookAlike;
  return length < 8 ? COST.lookAlike : COST.slip;
}

export const largestBudget = ({ folded }: Brand): number =>
  folded.length < 6 ? COST.other : 2 * COST.slip;

/** From 0 to 100, or null for a coincidence. `part` is the aligned text, with homoglyphs as written. */
export function scoreOf(part: string, brand: Brand, cost: number, setting: Setting): number | null {
  const { before, after, isWholeName, sameSuffix, isBaited } = setting;
  const { length } = brand.folded;
  const standsAlone = before === '' && after === '';
  if (cost > budgetOf(length, setting)) return null;

  const isSplit = [...part].some(isSeparator) && part !== brand.label;
  if (isSplit && !standsAlone && length < 8) return null;
  if (part !== brand.written && isWord(part)) return null;
  if (isInsideWord(before, part, after)) return null;
  const isAmongWords = isBetweenWords(before, after);
  if (length < 4 && !isAmongWords) return null;
  if (cost >= COST.lookAlike && !isAmongWords && !isBaited) return null;
  if (cost >= COST.slip && part.length < 4 && !isWholeName) return null;
  if (length < 6 && before !== '' && after !== '' && !isAmongWords && !isBaited) return null;

  // Many people have a right to a short brand, or to one that is an ordinary word.
  const isCommon = length < 5 || isWord(brand.folded);
  const isDisguised = cost > 0 && cost <= COST.lookAlike && !isSplit;
  let score = isCommon && !isDisguised ? 50 : 75;
  if (isBaited) score += 20;
  if (isWholeName) score += sameSuffix && length > 3 ? 20 : 5;
  if (!isAmongWords) score -= 10;
  return Math.min(100, score - Math.max(0, Math.floor(cost) - COST.lookAlike));
}
