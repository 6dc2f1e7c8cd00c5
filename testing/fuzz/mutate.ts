import { createHash } from 'node:crypto';

const WORDS = [
  '__proto__',
  'constructor',
  'toString',
  '',
  '-1',
  '0',
  '1e999',
  '99999999999999999999',
  '%',
  '%zz',
  '\\',
  '"',
  '\0',
  '\n',
  '*',
  '::',
  '[',
  'http://[',
  '&a;',
  '9999-99-99',
  'xn--',
];
const VALUES = [...WORDS, null, true, -1, 1e300, 0.5, [], [null], [[]], {}, { toString: 0 }];
/** Long enough to stall a pattern that backtracks. */
const RUN_LENGTH = 60_000;

/** Returns a picker of whole numbers below a limit. The same label gives the same series. */
export function dice(label) {
  let count = 0;
  return (limit) =>
    createHash('sha256').update(`${label} ${count++}`).digest().readUInt32LE() % Math.max(limit, 1);
}

export const pick = (roll, items) => items[roll(items.length)];

const splice = (text, start, length, insert) =>
  text.slice(0, start) + insert + text.slice(start + length);

function replaceWord(text, roll) {
  const word = pick(roll, [...text.matchAll(roll(2) ? /[\w.:/-]+/g : /[a-z]+|\d+/gi)]);
  return word ? splice(text, word.index, word[0].length, pick(roll, WORDS)) : text;
}

function* placesIn(value) {
  if (typeof value !== 'object' || value === null) return;
  for (const key of Object.keys(value)) {
    yield [value, key];
    yield* placesIn(value[key]);
  }
}

/** Keeps JSON well-formed, so that the change reaches the code behind the syntax. */
function replaceJsonValue(text, roll) {
  for (const part of [text, pick(roll, text.split('\n'))]) {
    try {
      const document = JSON.parse(part);
      const [parent, key] = pick(roll, [...placesIn(document)]);
      parent[key] = pick(roll, [...VALUES, undefined]);
      return text.replace(part, () => JSON.stringify(document));
    } catch {
      // Not JSON.
    }
  }
  return replaceWord(text, roll);
}

function addRun(text, roll) {
  const at = roll(text.length);
  const unit = roll(3) ? text.slice(at, at + 1 + roll(4)) : ' ';
  return splice(text, at, 0, unit.repeat(RUN_LENGTH / Math.max(unit.length, 1)));
}

const MUTATIONS = [
  ...Array(4).fill(replaceJsonValue),
  ...Array(3).fill(replaceWord),
  addRun,
  (text, roll) => text.slice(0, roll(text.length)),
  (text, roll) => splice(text, roll(text.length), 1 + roll(40), ''),
  (text, roll) => splice(text, roll(text.length), 1, String.fromCharCode(roll(256))),
];

/** The bytes after one to three changes. */
export function mutate(bytes, roll) {
  let text = bytes.toString('latin1');
  for (let left = 1 + roll(3); left > 0; left--) text = pick(roll, MUTATIONS)(text, roll);
  return Buffer.from(text, 'latin1');
}
