import { readName } from '#contract/values/names.ts';

const THROTTLED = [
  /limit (?:reached|exceeded)/i,
  /quota .{0,60}exceeded|exceeded .{0,40}(?:limit|quota|queries)/i,
  /too many (?:requests|queries|connections)/i,
  /requests of this client are not permitted/i,
];

/** How a line may speak of the name that was asked for: "The requested domain", `domain "x.se"`. */
const THE_NAME = String.raw`(?:(?:the|this) )?(?:(?:requested|queried) )?(?:(?:domain|object)(?: name)? )?(?:\S+\.\S+ )?`;

/** Each must begin its line, since terms of use have the same words in the middle of theirs. */
const NO_MATCH_WORDS = [
  String.raw`(?:[a-zá ]{1,20} / )?no match(?:\b|ing record)`,
  String.raw`no (?:(?:entries|data|objects?|records?|domains?|matching \w+) )?found`,
  'nothing found|no such domain|no information (?:available|was found) (?:about|matching)',
  String.raw`${THE_NAME}(?:was |is )?not found\b`,
  `${THE_NAME}(?:does not exist|(?:is not|has not been) registered)`,
  String.raw`${THE_NAME}is (?:free\W*$|available(?: for (?:registration|purchase)|\W*$))`,
  String.raw`you queried for \S+ but this server does not have`,
  'invalid query or domain name not known',
  'second level domain name is reserved|not available for second level registration',
  'we do not have an entry in our database matching|data not found',
];
const NO_MATCH = new RegExp(
  String.raw`^[\s%#*>]*(?:error:?\d*:? ?)?(?:${NO_MATCH_WORDS.join('|')})`,
  'i',
);
const LONGEST_NO_MATCH = 400;

/** Lines that repeat the question, in a reply whose "no match" does not. */
const ECHO = /^[%\s]*(?:query ?:|\[\S+ REQUEST\] >>|information related to|whois) +(\S+)\s*$/i;

export const FREE_STATUS = /^(?:\d+ )?(?:free|available|no object found|not registered)\b/i;

export function isThrottled(text: string): boolean {
  return THROTTLED.some((words) => words.test(text));
}

export function saysNoMatch(line: string): boolean {
  return line.length <= LONGEST_NO_MATCH && NO_MATCH.test(line);
}

/** The first word that is a name with a dot in it. */
export function nameIn(line: string): string | null {
  // What follows the first sentence is advice, such as the registry's own address.
  const [sentence = ''] = line.split(/[.!] /);
  const words = sentence
    .split(/[\s"'<>[\]()]+/)
    .map((word) => word.replace(/(?<![.,:!])[.,:!]+$/, ''));
  return words.map((word) => readName(word)).find((name) => name && /\.\D/.test(name)) ?? null;
}

export function echoedName(lines: readonly string[]): string | null {
  const echoes = lines.filter((line) => line.length <= LONGEST_NO_MATCH);
  return echoes.map((line) => nameIn(ECHO.exec(line)?.[1] ?? '')).find(Boolean) ?? null;
}
