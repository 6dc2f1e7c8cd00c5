import { expect, test } from 'vitest';
import { readName, unicodeName } from '#contract/values/names.ts';
import { permutationsOf } from './permutations.ts';
import { lookAlikeScorer } from './scorer.ts';

const score = lookAlikeScorer([
  'northwind.example',
  'grey-heron.example',
  'apple.example',
  'Chase',
  'kbx.example',
]);
const best = (name) => score(readName(name))[0];

test.each([
  ['nortwind.example', ['misspelling']],
  ['northwnid.example', ['misspelling']],
  ['northxind.example', ['misspelling']],
  ['n0rthvvind.example', ['look-alike-characters']],
  ['nоrthwіnd.example', ['look-alike-characters']],
  ['nörthwinɗ.example', ['look-alike-characters']],
  ['northwind-login.example', ['added-words']],
  ['mynorthwindcard.test', ['added-words']],
  ['northwind.test', ['other-suffix']],
  ['north-wind.example', ['split']],
  ['north.wind.example', ['split']],
  ['northwind.example.kit.test', ['subdomain']],
  ['secure-nothwind.kit.test', ['misspelling', 'added-words', 'subdomain']],
])('%s is a likely look-alike by %s', (name, reasons) => {
  expect(best(name)).toMatchObject({ resembles: 'northwind.example', reasons });
  expect(best(name).score).toBeGreaterThanOrEqual(60);
});

test.each([
  ['аррӏе.test', 'apple.example'],
  ['appletv-account.test', 'apple.example'],
  ['chaserewards.test', 'Chase'],
  ['greyheron.example', 'grey-heron.example'],
  ['grey-heron.test', 'grey-heron.example'],
  ['kbx-login.test', 'kbx.example'],
  ['kxb.example', 'kbx.example'],
])('%s resembles %s', (name, resembles) => {
  expect(best(name)).toMatchObject({ resembles });
});

test.each([
  'northwind.example',
  'login.northwind.example',
  'apple.northwind.example',
  'pineapple.example',
  'grapple-login.test',
  'pineapplehotel.test',
  'purchase.test',
  'apply.example',
  'phase.test',
  'southwind.test',
  'kbz.other.test',
  'пример.example',
  '例え.example',
])('%s resembles nothing', (name) => {
  expect(score(readName(name))).toEqual([]);
});

test('a brand that is an ordinary word is likely only with bait or a disguise', () => {
  expect(best('apple-orchard.test').score).toBeLessThan(60);
  expect(best('apple-login.test').score).toBeGreaterThanOrEqual(60);
  expect(best('app1e.test').score).toBeGreaterThanOrEqual(60);
});

test('it points at the part that resembles, and at the characters that differ', () => {
  const name = readName('www.my-nоrthvvind.test');
  const [{ spans, differing }] = score(name);
  const written = unicodeName(name);
  expect(spans.map((span) => written.slice(...span))).toEqual(['nоrthvvind']);
  expect(differing.map((index) => written[index])).toEqual(['о', 'v', 'v']);
});

test('a brand in another script is known by its own letters', () => {
  const ownScript = lookAlikeScorer([readName('ромашка.example')]);
  expect(ownScript(readName('pомашка.example'))).toMatchObject([{ differing: [0] }]);
  expect(ownScript(readName('ромашка-вход.test'))).toMatchObject([{ reasons: ['added-words'] }]);
  expect(ownScript(readName('берёзка.example'))).toEqual([]);
});

test('every permutation is a name of its own that the scorer knows', () => {
  const names = permutationsOf('northwind.example');
  expect(names).toContain('northwlnd.example');
  expect(names.filter((name) => readName(name) !== name || !score(name)[0])).toEqual([]);
});
