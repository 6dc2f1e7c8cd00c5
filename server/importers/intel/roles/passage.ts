import type { FoundValue } from '#contract/values/find-values.ts';

/** A value with the words around it, in a line or a table's cell. */
export interface Mention extends FoundValue {
  /** As its author wrote it. */
  written: string;
  /** The text on either side. Values that are listed together share it. */
  before: string;
  after: string;
  /** Another value follows `after`. */
  hasNext: boolean;
}

const MAX_NOTE_LENGTH = 400;
/** What may stand between values that are listed together. */
const JOINS = /^[^\p{L}]*(?:(?:and|or|port)\b[^\p{L}]*)?$/iu;
const SENTENCE_END = /(?<=\p{L}{2}[)`]?|\d)[.!?]\s+(?=\p{Lu})/gu;
const SEPARATOR_FIRST = /^[`+*"'\s]*(?:[#;,|:(\t]|\/\/|[-–—]+\s|$)/;
const SEPARATOR_LAST = /(?:^|[,;|:=\t]|\s[-–—])[`+*"'\s]{0,9}$/;
const EDGES = /^[\s`+*"'#;,|:/–—-]+|[\s`+*"';,|:=–—-]{1,20}$/g;

export function countWords(text: string): number {
  return text.split(/[\s,;|`"]+/).filter((word) => /\p{L}/u.test(word)).length;
}

export function mentionsIn(text: string, found: FoundValue[]): Mention[] {
  const runs: FoundValue[][] = [];
  for (const [index, each] of found.entries()) {
    const gap = text.slice(found[index - 1]?.end, each.start);
    if (index > 0 && JOINS.test(gap) && !gap.includes('#')) runs.at(-1)?.push(each);
    else runs.push([each]);
  }

  return runs.flatMap((run, index) => {
    const next = runs[index + 1]?.[0];
    const before = text.slice(runs[index - 1]?.at(-1)?.end ?? 0, run[0]?.start);
    const after = text.slice(run.at(-1)?.end, next?.start);
    return run.map(({ value, start, end, defanged }) => {
      const written = text.slice(start, end);
      return { value, start, end, defanged, written, before, after, hasNext: next !== undefined };
    });
  });
}

function sentenceAround(text: string, { start, end }: Mention): string {
  const stops = [...text.matchAll(SENTENCE_END)].map(({ index }) => index + 1);
  const from = stops.findLast((stop) => stop <= start) ?? 0;
  const to = stops.find((stop) => stop >= end) ?? text.length;
  const first = to - from > MAX_NOTE_LENGTH ? Math.max(from, start - MAX_NOTE_LENGTH / 2) : from;
  const last = Math.min(to, Math.max(end, first + MAX_NOTE_LENGTH));
  return `${first > from ? '…' : ''}${text.slice(first, last).trim()}${last < to ? '…' : ''}`;
}

/** The remark beside a listed value, or the whole sentence of a value in prose. */
export function noteOf(text: string, mention: Mention): string {
  const { before, after, hasNext, written } = mention;
  if (written === text) return '';

  const isOnlyRun = !hasNext && text.startsWith(before);
  const isSetOff =
    SEPARATOR_LAST.test(before) && (SEPARATOR_FIRST.test(after) || countWords(after) < 2);
  if (!isOnlyRun || !isSetOff) return sentenceAround(text, mention).replaceAll('`', '');

  const remarks = [before, after].filter(countWords).map((part) => part.replace(EDGES, ''));
  return remarks.join('; ').replaceAll('`', '').slice(0, MAX_NOTE_LENGTH);
}
