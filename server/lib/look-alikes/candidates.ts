// A quick test of which brands a name could resemble, so that few names need an alignment.
import type { Brand } from './brand.ts';
import { disguisesOf, fold, hasForeignLetters, isSeparator } from './letters.ts';
import { hasLure } from './words.ts';

/** Six letters of five bits make a key that is a small integer. */
const KEY_LETTERS = 6;
const LETTER_BITS = 5;
const SHORTEST_KEY = 3;
const FILTER_BITS = 21;
const LETTERS = 'abcdefghijkmnoprstuvwxyz';

/** The commonest look-alikes are merged, so that they do not use up the one edit that keys allow. */
const MERGED = '0o 1i li 2z 3e 4a 5s 6b 7t 8b 9g qg nm vu'.split(' ');
const MERGED_PAIRS = /rn|nn|rr|vv/g;
const NEEDS_RESPELLING = new RegExp(`${MERGED_PAIRS.source}|[^ -~]`);
const SEPARATOR = 0;

/** Each character's number in a key, from 1 to 31. */
const CODES = Uint8Array.from({ length: 128 }, (_, code) => {
  const char = String.fromCharCode(code);
  const merged = MERGED.find((pair) => pair[0] === char)?.[1] ?? char;
  return isSeparator(char) ? SEPARATOR : (merged.charCodeAt(0) % 31) + 1;
});
const codeAt = (text: string, index: number): number => CODES[text.charCodeAt(index)] ?? 31;

const mergePair = (pair: string): string => (pair === 'vv' ? 'w' : 'm');
const skeletonOf = (folded: string): string => folded.replace(MERGED_PAIRS, mergePair);
const slotOf = (key: number): number => Math.imul(key, 0x9e3779b1) >>> (32 - FILTER_BITS);
const lettersIn = (key: number): number => Math.ceil((32 - Math.clz32(key)) / LETTER_BITS);
const lastLetters = (key: number, count: number): number =>
  key & ((1 << (count * LETTER_BITS)) - 1);

function keyOf(text: string): number {
  let key = 0;
  for (let index = 0; index < Math.min(text.length, KEY_LETTERS); index++) {
    key = (key << LETTER_BITS) | codeAt(text, index);
  }
  return key;
}

/** All that one insertion, omission, substitution or swap makes of the text. */
function withinOneEdit(text: string): string[] {
  return Array.from({ length: text.length + 1 }, (_, at) => {
    const [before, after] = [text.slice(0, at), text.slice(at)];
    const swapped = before + after.charAt(1) + after.charAt(0) + after.slice(2);
    const changed = [...LETTERS].flatMap((letter) => [
      before + letter + after,
      before + letter + after.slice(1),
    ]);
    return [before + after.slice(1), swapped, ...changed];
  }).flat();
}

/** A foreign letter could stand for any other, so only the count of missing letters rules a brand out. */
function withForeignLetters(brands: readonly Brand[], folded: string): Brand[] {
  const allowed = [...folded].filter(hasForeignLetters).length + 1;
  return brands.filter(
    (brand) => [...brand.folded].filter((letter) => !folded.includes(letter)).length <= allowed,
  );
}

/** Brands by the key of some letters. A negative key holds only for a whole word. */
function indexOf(brands: readonly Brand[]): Map<number, Set<Brand>> {
  const index = new Map<number, Set<Brand>>();
  for (const brand of brands) {
    const skeleton = skeletonOf(brand.folded);
    const disguises = disguisesOf(brand.folded.slice(0, KEY_LETTERS + 2)).flatMap(disguisesOf);
    // A slip can make or break one of the merged pairs, so it is tried before merging and after.
    const unmerged = [...withinOneEdit(brand.folded), ...disguises];
    const variants = [...withinOneEdit(skeleton), ...unmerged.map(skeletonOf)].map(keyOf);
    // One edit from a short brand is in too many names, unless it stands alone.
    const isShort = brand.folded.length < KEY_LETTERS;
    for (const key of isShort ? [keyOf(skeleton), ...variants.map((key) => -key)] : variants) {
      index.set(key, (index.get(key) ?? new Set<Brand>()).add(brand));
    }
  }
  return index;
}

export function candidateFinder(brands: readonly Brand[]): (name: string) => Brand[] {
  const index = indexOf(brands);
  // Nearly every key misses, and this table says so several times faster than the map.
  const mayHave = new Uint8Array(2 ** (FILTER_BITS - 3));
  let shortest = KEY_LETTERS;
  for (const key of index.keys()) {
    const slot = slotOf(key);
    mayHave[slot >> 3] = (mayHave[slot >> 3] ?? 0) | (1 << (slot & 7));
    if (key > 0) shortest = Math.max(SHORTEST_KEY, Math.min(shortest, lettersIn(key)));
  }

  function collect(found: Brand[], key: number, text: string): void {
    const slot = slotOf(key);
    if (!((mayHave[slot >> 3] ?? 0) & (1 << (slot & 7)))) return;
    for (const brand of index.get(key) ?? []) {
      const isWorthIt = key < 0 || brand.folded.length > SHORTEST_KEY || hasLure(text);
      if (isWorthIt && !found.includes(brand)) found.push(brand);
    }
  }

  /** One pass, which tries the keys that end at each letter. */
  function scan(text: string): Brand[] {
    const found: Brand[] = [];
    const end = text.lastIndexOf('.');
    let [recent, letters, wordLetters] = [0, 0, 0];
    // Bit n is set if a word starts n letters back.
    let wordStarts = 0;

    for (let at = 0; at <= end; at++) {
      const code = codeAt(text, at);
      if (code !== SEPARATOR) {
        recent = lastLetters((recent << LETTER_BITS) | code, KEY_LETTERS);
        letters = Math.min(letters + 1, KEY_LETTERS);
        wordStarts = (wordStarts | (wordLetters++ === 0 ? 1 : 0)) << 1;
        for (let n = shortest; n <= letters; n++) collect(found, lastLetters(recent, n), text);
        continue;
      }
      for (let n = 1; n <= letters && wordLetters > 0; n++) {
        if (wordStarts & (1 << n)) collect(found, -lastLetters(recent, n), text);
      }
      wordLetters = 0;
    }
    return found;
  }

  return (name) => {
    if (!NEEDS_RESPELLING.test(name)) return scan(name);
    const folded = fold(name);
    if (hasForeignLetters(folded)) return withForeignLetters(brands, folded);
    return scan(skeletonOf(folded));
  };
}
