// Finds a brand in a name by weighted edit distance, and says which characters differ.
import { ALPHABET, hasForeignLetters, isSeparator, LOOK_ALIKE_PAIRS, slipsOf } from './letters.ts';

/** What each kind of difference costs. The harder it is to notice, the less. */
export const COST = { homoglyph: 0.25, separator: 2, foreign: 4, lookAlike: 5, slip: 8, other: 11 };

export interface Edit {
  /** The characters of the name that differ. A missing letter has no length. */
  at: number;
  length: number;
  cost: number;
}

export interface Alignment {
  start: number;
  end: number;
  cost: number;
  edits: Edit[];
}

/** A name or a brand as it is written, and with its homoglyphs folded. */
export interface Spelling {
  written: string;
  folded: string;
}

/** A number for a pair of ASCII characters, or for two characters that pass for one. */
const pairKey = (a: number, b: number): number => (a << 16) | b;
const twoForOneKey = (two: string, at: number, one: number): number =>
  ((two.charCodeAt(at) & 255) << 16) | ((two.charCodeAt(at + 1) & 255) << 8) | (one & 255);
const codeOf = (char: string): number => char.charCodeAt(0);

const SUBSTITUTIONS = new Map<number, number>();
const TWO_FOR_ONE = new Set<number>();
for (const char of ALPHABET) {
  for (const slip of slipsOf(char)) {
    SUBSTITUTIONS.set(pairKey(codeOf(slip), codeOf(char)), COST.slip);
  }
}
for (const [a, b] of LOOK_ALIKE_PAIRS) {
  if (a.length === 2) {
    TWO_FOR_ONE.add(twoForOneKey(a, 0, codeOf(b)));
  } else {
    SUBSTITUTIONS.set(pairKey(codeOf(a), codeOf(b)), COST.lookAlike);
    SUBSTITUTIONS.set(pairKey(codeOf(b), codeOf(a)), COST.lookAlike);
  }
}

function substitutionCost(name: Spelling, at: number, brand: Spelling, letter: number): number {
  const found = name.folded.charCodeAt(at);
  const wanted = brand.folded.charCodeAt(letter);
  if (found === wanted) return name.written[at] === brand.written[letter] ? 0 : COST.homoglyph;
  const isForeign = name.written.charCodeAt(at) > 127 && wanted <= 127;
  if (isForeign && hasForeignLetters(name.written.charAt(at))) return COST.foreign;
  return SUBSTITUTIONS.get(pairKey(found, wanted)) ?? COST.other;
}

/** Every way in which the brand can be read in the name at no more than `budget`. */
export function alignments(name: Spelling, brand: Spelling, budget: number): Alignment[] {
  const [text, letters] = [name.folded, brand.folded];
  const found: Alignment[] = [];
  const edits: Edit[] = [];
  let start = 0;

  /** Pays for `length` characters of the name, and goes on with the brand's `next` letter. */
  function edit(at: number, length: number, next: number, spent: number, cost: number): void {
    if (spent + cost > budget) return;
    if (cost > 0) edits.push({ at, length, cost });
    extend(at + length, next, spent + cost);
    if (cost > 0) edits.pop();
  }

  function extend(at: number, letter: number, spent: number): void {
    if (letter === letters.length) {
      if (at > start) found.push({ start, end: at, cost: spent, edits: [...edits] });
      if (at === text.length - 1) edit(at, 1, letter, spent, COST.slip);
      return;
    }
    if (text[at] !== letters[letter] && spent + COST.separator > budget) return;
    edit(at, 0, letter + 1, spent, COST.slip);
    if (at === text.length) return;

    edit(at, 1, letter + 1, spent, substitutionCost(name, at, brand, letter));
    if (letter > 0) edit(at, 1, letter, spent, isSeparator(text[at]) ? COST.separator : COST.slip);
    if (spent + COST.lookAlike > budget) return;

    if (TWO_FOR_ONE.has(twoForOneKey(text, at, letters.charCodeAt(letter)))) {
      edit(at, 2, letter + 1, spent, COST.lookAlike);
    }
    if (letter + 1 === letters.length) return;
    if (TWO_FOR_ONE.has(twoForOneKey(letters, letter, text.charCodeAt(at)))) {
      edit(at, 1, letter + 2, spent, COST.lookAlike);
    }
    if (text[at] === letters[letter + 1] && text[at + 1] === letters[letter]) {
      edit(at, 2, letter + 2, spent, COST.slip);
    }
  }

  for (; start < text.length; start++) if (!isSeparator(text[start])) extend(start, 0, 0);
  return found;
}
