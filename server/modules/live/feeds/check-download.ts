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
const SHRUNK = 0.9;
const SCRIPT_ERROR = /<\/?(?:b|br|p|pre|body|html)\b[^<>]*>|^(?:\w+ ?){0,2}(?:error|exception):/i;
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

/** A download's size, and which signs of a sudden stop its last line shows. */
interface Ending {
  bytes: number;
  signs: string[];
}

function signsOfStop(tail: string): string[] {
  const line = tail.trimEnd().split('\n').at(-1) ?? '';
  const signs = {
    unfinished: !tail.endsWith('\n'),
    quoted: line.split('"').length % 2 === 0,
    error: SCRIPT_ERROR.test(line.replace(COMMENT, '')),
  };
  return Object.entries(signs).flatMap(([sign, isShown]) => (isShown ? [sign] : []));
}

/** A publisher's script that dies halfway serves the start of its list, with status 200. */
export function refuseFragment({ bytes, signs }: Ending, earlier: Ending | null): void {
  if (!earlier || bytes > earlier.bytes * SHRUNK) return;
  if (signs.every((sign) => earlier.signs.includes(sign))) return;
  throw new ServiceFault(
    'failed',
    'The list is shorter than before, and stops in the middle of a line or at an error.',
  );
}

/** Reads a download to its end before any of it is stored. Throws unless it is whole, and data. */
export async function checkDownload(
  input: InputFile,
): Promise<{ head: FileHead; digest: string; ending: Ending }> {
  const file = await openFile(input);
  if (isWebPage(file.head.text)) throw unexpected(file.head.text);

  const hash = createHash('sha256');
  let bytes = 0;
  let tail = Buffer.alloc(0);
  for await (const chunk of file.byteChunks()) {
    hash.update(chunk);
    bytes += chunk.length;
    tail = Buffer.concat([tail, chunk.subarray(-TAIL_BYTES)]).subarray(-TAIL_BYTES);
  }
  if (file.endsEarly()) throw new ServiceFault('failed', `${input.name}: The file ends early.`);
  const ending = { bytes, signs: signsOfStop(tail.toString()) };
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
