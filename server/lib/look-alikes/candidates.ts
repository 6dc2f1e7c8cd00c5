// A quick test of which brands a name could resemble, so that few names need an alignment.
import type { Brand } from './brand.ts';
import { disguisesOf, fold, hasForeignLetters } from './letters.ts';

/** Six letters of five bits make a key that is a small integer. */
const KEY_LETTERS = 6;
const SHORTEST_KEY = 3;
const LETTERS = 'abcdefghijkmoprstuwxyz';

/** Merges the commonest look-alikes, so that they do not use up the one edit that keys allow. */
const MERGED: Record<string, string> = {
  ...Object.fromEntries('0o 1i li 2z 3e 4a 5s 6b 7t 8b 9g qg nm vu'.split(' ').map((p) => [...p])),
  rn: 'm',
  nn: 'm',
  rr: 'm',
  vv: 'w',
};
const MERGEABLE = /rn|nn|rr|vv|[\dlqnv]/g;
const skeletonOf = (folded: string): string => folded.replace(MERGEABLE, (s) => MERGED[s] ?? s);

const withLetter = (key: number, code: number): number => key * 32 + (code % 31) + 1;

function keyOf(text: string): number {
  let key = 0;
  for (let index = 0; index < text.length; index++) key = withLetter(key, text.charCodeAt(index));
  return key;
}

/** The text, and all that one insertion, omission, substitution or swap makes of it. */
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

function add<Key>(index: Map<Key, Set<Brand>>, key: Key, brand: Brand): void {
  index.set(key, (index.get(key) ?? new Set<Brand>()).add(brand));
}

export function candidateFinder(brands: readonly Brand[]): (name: string) => Set<Brand> {
  const anywhere = new Map<number, Set<Brand>>();
  const wholeWords = new Map<string, Set<Brand>>();

  for (const brand of brands) {
    const skeleton = skeletonOf(brand.folded);
    const variants = withinOneEdit(skeleton);
    for (const disguise of disguisesOf(brand.folded).flatMap(disguisesOf)) {
      variants.push(skeletonOf(disguise));
    }
    // One edit from a short brand is in too many names, unless it stands alone.
    const isShort = brand.folded.length < KEY_LETTERS;
    for (const variant of isShort ? variants : []) add(wholeWords, variant, brand);
    for (const variant of isShort ? [skeleton] : variants) {
      add(anywhere, keyOf(variant.slice(0, KEY_LETTERS)), brand);
    }
  }

  return (name) => {
    const folded = fold(name);
    // Any of these could stand for any letter, so no key can rule a brand out.
    if (hasForeignLetters(folded)) return new Set(brands);

    const found = new Set<Brand>();
    const note = (matches?: Set<Brand>): void => matches?.forEach((brand) => found.add(brand));
    const words = skeletonOf(folded).split(/[._-]/);
    words.pop();
    for (const word of words) note(wholeWords.get(word));

    const letters = words.join('');
    for (let start = 0; start < letters.length; start++) {
      const end = Math.min(start + KEY_LETTERS, letters.length);
      for (let index = start, key = 0; index < end; index++) {
        key = withLetter(key, letters.charCodeAt(index));
        if (index - start + 1 >= SHORTEST_KEY) note(anywhere.get(key));
      }
    }
    return found;
  };
}
