import { usesDefanging } from '#server/importers/intel/defanging.ts';
import { titleFrom } from './titles.ts';
import { findDate, type WrittenDate } from './written-dates.ts';

/** What the opening lines of a report or a list say about it. */
export interface TextFacts {
  title: string | null;
  /** A remark that heads a list, which is less sure to be its title. */
  caption: string | null;
  date: WrittenDate | null;
  publisher: string | null;
  /** Where it says that it was published. */
  link: URL | null;
  actor: string | null;
}

const OPENING_LINES = 30;
const LONGEST_LINE = 1000;
const LINES_WITH_BARE_DATE = 8;
const HEADING = /^(=+|#+)\s+(\S.*)$/;
const END_OF_OPENING = /^\W*(?:references?|sources?|further reading|see also)\W*$/i;
const LINK = /https?:\/\/[^\s[\]()<>"'`|,]+/gi;
const PUBLICATION =
  /\b(?:blog ?(?:post)?|article|(?:white)?paper|report|analysis|advisory|research|write-?up|published|description|information|details|source|references?)\b/i;
const CITING_ROW = /^"?(?:description|reference|blog(?: ?post)?|report)"?[,;\t]/i;
const OTHER_PUBLICATION = /\b(?:previous(?:ly)?|earlier|prior|see also)\b/i;
const OWN_WORK =
  /(?:^|[^\p{L}])(\p{Lu}[\p{L}\d&-]+)(?:['’]s (?:investigation|research|analysis)| [Dd]etection [Nn]ames?)\b/u;
const COPYRIGHT = /(?:©|copyright(?: \(c\)| ©)?) ?\d{4}(?:[-–]\d{4})?,? (\p{Lu}[^.\n|]{1,60})/iu;

const labelled = (labels: string): RegExp =>
  new RegExp(String.raw`^[\W_]*(?:${labels})[*_]*\s*[:,;\t|][*_\s"]*(\S.*?)[\s,;"*|]*$`, 'i');
const TITLE = labelled('title');
const PUBLISHER = labelled('publisher|published by|organi[sz]ation|vendor|authors?|maintainer');
const ACTOR = labelled('(?:threat )?actor|threat group|adversary|attribution');
const DATE =
  /^[\W_]*(?:(?:first |originally |last[ -])?(?:published|posted|updated|modified|released|generated)(?: on| at)?|(?:publication |report |release |rev)?date)\b(.{0,60})/i;

/** A table's heading and a value beside a label are not names. */
function valueOf(lines: string[], label: RegExp): string | null {
  const value = lines.map((line) => label.exec(line)?.[1]).find(Boolean);
  const name = value?.replace(/\s*[<(][^>)]*[>)]$/, '');
  return name && name.length <= 200 && !/[,;|\t]\S|https?:|^(?:unknown|n\/a|none|-)$/i.test(name)
    ? name
    : null;
}

/** A document's title is its first heading, unless that is one of its sections. */
function headingOf(lines: string[]): string | null {
  const underlined = /^={3,}$/.test(lines[1] ?? '') ? lines[0] : undefined;
  const [, marks = '#', heading = underlined] =
    lines.map((line) => HEADING.exec(line)).find(Boolean) ?? [];
  const text = underlined ?? heading ?? '';
  return underlined || marks.length === 1 || /indicators of|\biocs\b/i.test(text)
    ? titleFrom(text)
    : null;
}

function captionOf([first = '']: string[]): string | null {
  const caption = first.replace(/^[\s#;!/="]+|[\s,;"]+$/g, '');
  const isWords = /^\p{L}[^,;|\t]* /u.test(caption) && !/\w\W?[.:@]\W?\w|^tlp|\.$/i.test(caption);
  return isWords && !findDate(caption) ? titleFrom(caption) : null;
}

function dateOf(lines: string[]): WrittenDate | null {
  const stated = lines.map((line) => findDate(DATE.exec(line)?.[1] ?? '')).find(Boolean);
  const bare = lines.slice(0, LINES_WITH_BARE_DATE).map(findDate);
  return stated ?? bare.find((date) => date && /^[^\p{L}\d]*$/u.test(date.rest)) ?? null;
}

/** Links that a sentence gives as this report's article or paper. A sentence may span lines. */
function ownLinks(lines: string[]): URL[] {
  return lines.flatMap((line, index) => {
    const sentence = lines.slice(Math.max(index - 3, 0), index + 1).join(' ');
    const words = sentence.replace(LINK, '');
    const isOwn = PUBLICATION.test(words) && !OTHER_PUBLICATION.test(words) && !usesDefanging(line);
    // A link that leads its row is an indicator, and the words above it are other rows' notes.
    const isRow = /^"?https?:\S*[,;|\t]./.test(line) || /[,;|\t]"?https?:/.test(line);
    const links = isOwn && !isRow ? (line.match(LINK) ?? []) : [];
    return links.flatMap((link) => (URL.canParse(link) ? new URL(link.replace(/\.$/, '')) : []));
  });
}

/** A table may give its report's link in a row of its own. */
function linksOfRow(line: string): URL[] {
  const links = CITING_ROW.test(line) && !usesDefanging(line) ? (line.match(LINK) ?? []) : [];
  return links.flatMap((link) => (URL.canParse(link) ? new URL(link) : []));
}

/** A report that was added to is as recent as the newest of its publisher's dated links. */
function dateOfLinks([first, ...others]: URL[]): WrittenDate | null {
  const dateIn = ({ pathname }: URL) =>
    findDate(/\/\d{4}[/-]\d\d(?:[/-]\d\d)?(?=[/-])/.exec(pathname)?.[0] ?? '');
  if (!first || !dateIn(first)) return null;
  const dates = [first, ...others.filter(({ host }) => host === first.host)].flatMap(
    (link) => dateIn(link) ?? [],
  );
  return dates.toSorted((a, b) => b.time - a.time)[0] ?? null;
}

/** `isProse` is a document with headings, where `#` starts no comment. */
export function readText(text: string, isProse: boolean): TextFacts {
  const all = text
    .split('\n', 2000)
    .map((line) => line.slice(0, LONGEST_LINE).trim())
    .filter(Boolean);
  const end = all.findIndex((line) => END_OF_OPENING.test(line));
  const body = end < 0 ? all : all.slice(0, end);
  const opening = body.slice(0, OPENING_LINES);

  // In a list, only a comment can cite anything: any other link is listed.
  const citing = isProse ? body : opening.filter((line) => /^(?:[#;!]|\/\/)/.test(line));
  const cited = [...opening.flatMap(linksOfRow), ...ownLinks(citing)];
  const links = cited.filter(({ pathname }) => pathname.length > 1);
  const isOpeningLink = opening.some((line) => line.includes(links[0]?.pathname ?? '\n'));
  const named = OWN_WORK.exec(opening.join('\n')) ?? COPYRIGHT.exec(all.join('\n'));
  return {
    title: titleFrom(valueOf(opening, TITLE) ?? '') ?? (isProse ? headingOf(opening) : null),
    caption: captionOf(opening),
    date: dateOf(opening) ?? (isOpeningLink ? dateOfLinks(links) : null),
    publisher: valueOf(opening, PUBLISHER) ?? named?.[1]?.trim() ?? null,
    link: isOpeningLink ? (links[0] ?? null) : null,
    actor: valueOf(opening, ACTOR),
  };
}
