import { createHash } from 'node:crypto';
import { locateValues } from '#contract/values/find-values.ts';
import type { FileHead } from '#server/importers/importer.ts';
import { isWebPage, unexpected } from '#server/providers/replies.ts';
import { ServiceFault } from '#server/providers/service.ts';
import { type InputFile, openFile } from '#server/store/ingest/content.ts';
import type { ImportAccount } from '#server/store/ingest/import-file.ts';

/** Importers read what they can of a damaged file, and warn in these words. */
const DAMAGED = /ends early|cut off|cut short/i;
const LONGEST_MESSAGE = 2000;
const MOST_VALUES_IN_MESSAGE = 5;
const LETTERS_IN_SENTENCE = 12;
const COMMENT = /(?:^|\s)(?:[#;!]|\/\/).*/;
const TAIL_BYTES = 4096;
/** How PHP, Python and Java begin a line that reports a crash. */
const SCRIPT_ERROR =
  /^(?:<br ?\/?>|<b>|Traceback \(most|(?:PHP )?(?:\w+ )?[\w.]*(?:error|exception): )/i;
const CREDENTIAL = '(?:token|key|subscription|licen[cs]e|credentials)';
const REFUSAL = new RegExp(
  [
    '^\\W*error\\b',
    'denied|unauthori[sz]ed|forbidden|too many requests|rate.limit|quota|try again|maintenance',
    `(?:invalid|expired|missing|renew) (?:\\w+ )?${CREDENTIAL}`,
    `${CREDENTIAL} (?:\\w+ )?(?:invalid|expired|missing|required)`,
  ].join('|'),
  'i',
);

/** In a list a value leads its line or has a cell to itself. In a sentence, words come before it. */
function isSentence(line: string): boolean {
  const [first] = locateValues(line);
  if (!first || first.defanged) return false;
  const before =
    line
      .slice(0, first.start)
      .split(/[,;|\t"]/)
      .at(-1) ?? '';
  return (before.match(/\p{L}/gu)?.length ?? 0) >= LETTERS_IN_SENTENCE;
}

/** How a list is laid out: its header, and what stands beside a value. Bare values give ''. */
export function layoutOf({ text, lines }: FileHead): string {
  const [json] = /^[[{][\s[{]*(?:"[^"]*"\s*:)?/.exec(text.trimStart()) ?? [];
  if (json) return json.replace(/\s/g, '');

  const said = lines.map((line) => line.replace(COMMENT, '').trim()).filter(Boolean);
  const row = said.find((line) => locateValues(line).length > 0) ?? '';
  const header = said[0] === row ? '' : (said[0] ?? '').replace(/\P{L}/gu, '');
  const beside = locateValues(row).reduceRight(
    (rest, { start, end }) => rest.slice(0, start) + rest.slice(end),
    row,
  );
  const separator = /[,;|\t]/.exec(beside)?.[0] ?? ' ';
  return header + (/\p{L}/u.test(beside) ? separator : '');
}

/** Publishers refuse with a 200 and a few words, whose link would be read as the whole list. */
function isMessage(head: FileHead, earlierLayout: string | undefined): boolean {
  const { text, lines, complete } = head;
  if (!complete || text.length > LONGEST_MESSAGE) return false;
  const said = lines.map((line) => line.replace(COMMENT, ''));
  const withValues = said.filter((line) => locateValues(line).length > 0);
  if (withValues.length > MOST_VALUES_IN_MESSAGE) return false;

  // No set of words covers every message, but a list that shrinks keeps its layout.
  const layout = layoutOf(head);
  const isLaidOutAnew = earlierLayout !== undefined && layout !== '' && layout !== earlierLayout;
  if (isLaidOutAnew && withValues.length > 0) return true;

  const isRefusal = (line: string): boolean => {
    const [first] = locateValues(line);
    // After a leading value the words may be a row's note, unless that row is all there is.
    if (first?.start === 0) return said.length === 1 && REFUSAL.test(line.slice(first.end));
    return REFUSAL.test(first ? line.slice(0, first.start) + line.slice(first.end) : line);
  };
  return said.some(isRefusal) || (withValues.length > 0 && withValues.every(isSentence));
}

/** Throws if what was served as a list of indicators is the publisher's message. */
export function refuseMessage(head: FileHead, earlierLayout?: string): void {
  if (!isMessage(head, earlierLayout)) return;
  // The message is not quoted, since it may repeat the key.
  throw new ServiceFault('failed', 'It answered with a message instead of a list. Check its key.');
}

/** A download's size, and which signs of a sudden stop its end shows. */
interface Ending {
  bytes: number;
  signs: ('unfinished' | 'quote' | 'error')[];
}

const countQuotes = (text: string): number => text.split('"').length - 1;

function signsOfStop(tail: string, quotes: number): Ending['signs'] {
  const lines = tail.split('\n').map((line) => line.replace(COMMENT, '').trim());
  const last = lines.findLast(Boolean) ?? '';
  const signs: Ending['signs'] = [];
  if (lines.at(-1)) signs.push('unfinished');
  // A cell of several lines closes its quote in the last, and a comment may hold a stray one.
  if (quotes % 2 === 1 && countQuotes(last) % 2 === 1) signs.push('quote');
  if (lines.some((line) => SCRIPT_ERROR.test(line))) signs.push('error');
  return signs;
}

/**
 * A publisher's script that dies halfway serves the start of its list, with status 200. Some lists
 * always end in such a way, and one that has grown may have changed its habit.
 */
export function refuseFragment({ bytes, signs }: Ending, earlier: Ending | null): void {
  if (!earlier) return;
  const fresh = signs.filter((sign) => !earlier.signs.includes(sign));
  if (fresh.includes('error')) {
    throw new ServiceFault('failed', 'The list stops at an error of its publisher’s.');
  }
  if (fresh.length > 0 && bytes < earlier.bytes) {
    throw new ServiceFault('failed', 'The list stops in the middle of a line.');
  }
}

/** Reads a download to its end before any of it is stored. Throws unless it is whole, and data. */
export async function checkDownload(
  input: InputFile,
): Promise<{ head: FileHead; digest: string; ending: Ending }> {
  const file = await openFile(input);
  if (isWebPage(file.head.text)) throw unexpected(file.head.text);

  const hash = createHash('sha256');
  let [bytes, quotes] = [0, 0];
  let tail = Buffer.alloc(0);
  for await (const chunk of file.byteChunks()) {
    hash.update(chunk);
    bytes += chunk.length;
    quotes += countQuotes(Buffer.from(chunk).toString('latin1'));
    tail = Buffer.concat([tail, chunk.subarray(-TAIL_BYTES)]).subarray(-TAIL_BYTES);
  }
  if (file.endsEarly()) throw new ServiceFault('failed', `${input.name}: The file ends early.`);
  const ending = { bytes, signs: signsOfStop(tail.toString(), quotes) };
  return { head: file.head, digest: hash.digest('base64url'), ending };
}

type Reading = Pick<ImportAccount, 'error' | 'warnings' | 'read' | 'rejected' | 'rejections'>;

/** Throws if a file failed or is damaged. Where most records are rejected, its shape has changed. */
export function requireReadable(name: string, reading: Reading): void {
  const { error, warnings, read, rejected, rejections } = reading;
  const misread = rejected * 2 > read && `Most records cannot be read: ${rejections[0]?.reason}.`;
  const problem = error ?? warnings.find((warning) => DAMAGED.test(warning)) ?? misread;
  if (problem) throw new ServiceFault('failed', `${name}: ${problem}`);
}
