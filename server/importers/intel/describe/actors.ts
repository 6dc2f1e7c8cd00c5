import { refByName } from '#server/records/intel.ts';

/** In words. */
const NAME_LENGTHS = [1, 2, 3];
/** Shorter aliases, such as "Lead" and "Tick", are more often words. */
const SHORTEST_NAME = 5;

/** How vendors number and name the groups that they track. Other names come from catalogues. */
const NUMBERED = String.raw`APT[ -]?(?:[CQ][ -])?\d{1,3}|(?:UNC|UTA|UAT|UAC|DEV|Storm|TAG)-?\d{2,5}|TA[1-9]\d{2,3}|FIN\d{1,2}`;
const FAMILIES = 'Panda|Bear|Kitten|Spider|Chollima|Typhoon|Blizzard|Sandstorm|Sleet|Tempest';
const NAME = String.raw`(?!(?:The|An?|New|This|Suspected|Chinese|Russian|Iranian|Korean|Group)\b)[A-Z][A-Za-z]{2,}`;

const NUMBERED_ACTOR = new RegExp(String.raw`(?<![\w-])(?:${NUMBERED})(?![\w-]|\.\w)`, 'gi');
const NAMED_ACTORS = [
  String.raw`\b(${NAME} (?:${FAMILIES}))\b`,
  String.raw`^(${NAME}) APT\b`,
  String.raw`^APT(?: [Gg]roup)? (${NAME})`,
  String.raw`^(${NAME} (?:Group|Team|Gang))$`,
].map((form) => new RegExp(form, 'g'));

export function numberedActors(text: string): string[] {
  const names = (text.match(NUMBERED_ACTOR) ?? []).map((name) =>
    name
      .toUpperCase()
      .replace(/^APT[ -](?=\d)/, 'APT')
      .replace(/ /g, '-')
      .replace('STORM', 'Storm'),
  );
  return [...new Set(names)];
}

/** The actors that a title names in a form that needs no catalogue to be recognized. */
export function actorsInTitle(title: string): string[] {
  const named = NAMED_ACTORS.flatMap((form) =>
    [...title.matchAll(form)].flatMap(([, name]) => name ?? []),
  );
  return [...numberedActors(title), ...named];
}

/**
 * The profiles that a title may name: an actor by any few of its words, and software by all of them,
 * since tools have everyday names. Only those that a catalogue knows lead anywhere.
 */
export function refsInTitle(title: string): string[] {
  const words = title.replace(/['’]s\b/g, '').match(/[\p{L}\p{N}]+/gu) ?? [];
  const phrases = words.flatMap((word, start) => {
    const isName = start === 0 || /^\p{Lu}/u.test(word);
    return isName ? NAME_LENGTHS.map((length) => words.slice(start, start + length).join('')) : [];
  });
  const names = [title, ...phrases.filter(({ length }) => length >= SHORTEST_NAME)];
  return [...names.map((name) => refByName('actor', name)), refByName('tool', title)];
}
