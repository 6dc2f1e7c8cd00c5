import { refang } from './defang.ts';
import { splitName } from './domains.ts';
import { readValue, type Value } from './values.ts';

const URLS = /\b(?:https?|ftps?):\/\/(?:(?![,;](?:https?|ftps?):)[^\s<>"'`|]){1,8192}/gi;
const SEPARATORS = /[\s,;|<>"'`“”‘’(){}=]+/;
const LEADING_MARKS = /^(?:[[.!?#]|\*(?!\.))+/;
const TRAILING_MARKS = '.,;:!?*)]}';
const LABEL = /^[a-z][a-z0-9_-]*:(?!:)/i;
const MAX_WORD_LENGTH = 8192;

/** Real suffixes that, after a single plain word, far more often end a file's name. */
const FILE_ENDINGS = new Set(['zip', 'py', 'sh', 'md', 'so', 'mov', 'ps', 'rs', 'cab', 'java']);

function withoutTrailingMarks(word: string): string {
  let end = word.length;
  while (end > 0 && TRAILING_MARKS.includes(word.charAt(end - 1))) end--;
  return word.slice(0, end);
}

/** A closing bracket belongs to a URL that opened it, as in `/wiki/Heron_(bird)`. */
function readUrl(text: string): Value | null {
  const bare = withoutTrailingMarks(text);
  const closesOwnBracket =
    bare.lastIndexOf('(') > bare.lastIndexOf(')') && text[bare.length] === ')';
  return readValue(closesOwnBracket ? `${bare})` : bare);
}

function readWord(word: string): Value | null {
  if (word.length > MAX_WORD_LENGTH) return null;
  // An IPv6 address may end in colons or a bracket, which otherwise are punctuation.
  const whole = word.includes('::') && word.length > 4 ? readValue(word) : null;
  if (whole?.type === 'ip') return whole;
  const bare = withoutTrailingMarks(word.replace(LEADING_MARKS, ''));
  return readValue(bare) ?? readValue(bare.replace(LABEL, ''));
}

function isIndicator(value: Value, wasMarked: (name: string) => boolean): boolean {
  // With no digit, `Feed::add` is program code.
  if (value.type === 'ip') return /\d/.test(value.text);
  if (value.type !== 'domain' && value.type !== 'url') return true;
  const host = value.type === 'url' ? readValue(value.host) : value;
  if (host?.type !== 'domain') return true;
  const { kind, suffix, knownSuffix } = splitName(host.text);
  if (kind === 'suffix' || !knownSuffix) return false;
  return !FILE_ENDINGS.has(suffix) || kind === 'host' || wasMarked(host.text);
}

/** Every distinct value in a text, in order. Prose and file names are left out. */
export function findValues(text: string): Value[] {
  const found = new Map<string, Value>();
  for (const line of text.split(/[\r\n]+/)) {
    const plain = refang(line).replaceAll('\0', ' ');
    // A name that was defanged, or that stands alone on its line, is meant as a name.
    const wasMarked = (name: string): boolean =>
      !line.toLowerCase().includes(name) || line.trim().length === name.length;
    const urls = plain.match(URLS) ?? [];
    const words = plain.replace(URLS, ' \0 ').split(SEPARATORS);

    for (const word of words) {
      const isUrl = word === '\0';
      const value = isUrl ? readUrl(urls.shift() ?? '') : readWord(word);
      if (value && (isUrl || isIndicator(value, wasMarked))) found.set(value.text, value);
    }
  }
  return [...found.values()];
}
