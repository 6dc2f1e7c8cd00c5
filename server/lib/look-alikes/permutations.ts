import { readName } from '#contract/values/names.ts';
import { brandOf } from './brand.ts';
import { disguisesOf, replacements, slipsOf } from './letters.ts';

const SUFFIXES = 'com net org co io info biz app online site shop xyz top'.split(' ');
const ADDED_WORDS = 'login secure account support online portal mail pay sso'.split(' ');
/** Accented letters, which most registries allow beside ASCII ones. */
const ACCENTED = 'aá aä cç eé eë ií nñ oó oö sś uú uü yý zż'.split(' ');

/** Names that someone imitating a domain might register, likeliest first. */
export function permutationsOf(watched: string): string[] {
  const { label, domain, suffix } = brandOf(watched);
  const atEachLetter = (change: (before: string, letter: string, after: string) => string[]) =>
    [...label].flatMap((letter, at) => change(label.slice(0, at), letter, label.slice(at + 1)));

  const labels = [
    ...atEachLetter((before, letter, after) => [
      before + after,
      before + letter + letter + after,
      before + after.charAt(0) + letter + after.slice(1),
    ]),
    ...disguisesOf(label),
    ...ADDED_WORDS.flatMap((word) => [`${label}-${word}`, label + word, `${word}-${label}`]),
    `${label}s`,
    `www${label}`,
    ...atEachLetter((before, letter, after) => [`${before}${letter}-${after}`]),
    ...atEachLetter((before, letter, after) =>
      slipsOf(letter).map((slip) => before + slip + after),
    ),
    ...ACCENTED.flatMap((pair) => replacements(label, pair.charAt(0), pair.charAt(1))),
  ].filter((changed) => !/^$|^-|-$/.test(changed));

  const names = [
    ...SUFFIXES.map((other) => `${label}.${other}`),
    ...labels.map((changed) => `${changed}.${suffix ?? 'com'}`),
  ].flatMap((name) => readName(name) ?? []);
  return [...new Set(names)].filter((name) => name !== domain);
}
