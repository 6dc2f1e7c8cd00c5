// Which characters pass for which, to the eye and under the fingers.
import unhomoglyph from 'unhomoglyph';

/** Unicode's table of confusables takes these to small capitals and the like, not to ASCII. */
const NEAR_LATIN = new Map(
  'ʍm ᴛt ĸk ʜh ʙb πn ƅb εe ηn μu ωw χx шw иn ӏl ßb'.split(' ').map(([from, to]) => [from, to]),
);
const FOREIGN_LETTER = /(?![a-z])[\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\p{sc=Armenian}]/u;

/** What is written, and what it passes for. Each pair holds in both directions. */
export const LOOK_ALIKE_PAIRS = [
  ...'0o 1l 1i il 3e 4a 5s 6b 8b 9g 7t 2z mn nr gq uv ce co bd'.split(' ').map((pair) => [...pair]),
  ...'rn:m nn:m rr:m vv:w cl:d dl:d lb:b lh:h lk:k ik:k lc:k'.split(' ').map((p) => p.split(':')),
] as [string, string][];

/** QWERTY, QWERTZ and AZERTY, whose rows are staggered alike. */
const KEYBOARDS = [
  ['1234567890', 'qwertyuiop', 'asdfghjkl', 'zxcvbnm'],
  ['1234567890', 'qwertzuiop', 'asdfghjkl', 'yxcvbnm'],
  ['1234567890', 'azertyuiop', 'qsdfghjklm', 'wxcvbn'],
];
const VOWELS = 'aeiou';
export const ALPHABET = 'abcdefghijklmnopqrstuvwxyz0123456789';

export const isAscii = (text: string): boolean => !/[\u0080-\uffff]/.test(text);
export const isSeparator = (char = '.'): boolean => char === '.' || char === '-' || char === '_';

/** Letters beyond ASCII, of an alphabet that shares shapes with it. Each could stand for any letter. */
export const hasForeignLetters = (text: string): boolean =>
  !isAscii(text) && FOREIGN_LETTER.test(text);

function foldCharacter(char: string): string {
  const bare = char.normalize('NFKD').charAt(0);
  if (isAscii(bare)) return bare.toLowerCase();
  const twin = unhomoglyph(bare).replace(/^rn/, 'm').charAt(0).toLowerCase();
  return NEAR_LATIN.get(twin) ?? NEAR_LATIN.get(bare) ?? twin;
}

/** The text with each character as the ASCII one that it looks like, if any. Indexes are kept. */
export function fold(text: string): string {
  return text.replaceAll(/[\u0080-\uffff]/g, foldCharacter);
}

function keysAround(key: string): string[] {
  return KEYBOARDS.flatMap((rows) => {
    const row = rows.findIndex((keys) => keys.includes(key));
    const column = rows[row]?.indexOf(key);
    if (column === undefined) return [];
    const [above, same, below] = [rows[row - 1], rows[row], rows[row + 1]];
    const beside = [same?.[column - 1], same?.[column + 1]];
    return [...beside, above?.[column], above?.[column + 1], below?.[column - 1], below?.[column]];
  }).filter((neighbour) => neighbour !== undefined);
}

const differsByOneBit = (a: string, b: string): boolean =>
  Number.isInteger(Math.log2(a.charCodeAt(0) ^ b.charCodeAt(0)));

/** What a character turns into by accident: a key beside it, another vowel, or a flipped bit. */
export function slipsOf(char: string): string[] {
  const vowels = VOWELS.includes(char) ? [...VOWELS] : [];
  const flipped = [...ALPHABET].filter((other) => differsByOneBit(char, other));
  return [...new Set([...vowels, ...keysAround(char), ...flipped])].filter((slip) => slip !== char);
}

/** The text with one occurrence of `from` changed, for each occurrence. */
export function replacements(text: string, from: string, to: string): string[] {
  return text
    .split('')
    .flatMap((_, at) =>
      text.startsWith(from, at) ? [text.slice(0, at) + to + text.slice(at + from.length)] : [],
    );
}

/** The text with one ASCII look-alike put in. */
export function disguisesOf(text: string): string[] {
  return LOOK_ALIKE_PAIRS.flatMap(([a, b]) => [
    ...replacements(text, a, b),
    ...replacements(text, b, a),
  ]);
}
