import type { ContextReason } from '#contract/terms/intel.ts';
import { Citations, type Style } from './citations.ts';
import { canHold, readNeighbours } from './clues.ts';
import { type Clue, namesThreat, readHeading, readNote } from './labels.ts';
import { readAsName } from './names.ts';
import type { Outline } from './outline.ts';
import { countWords, type Mention } from './passage.ts';
import type { Cell } from './text-table.ts';

/** What the rest of a line or row says of each value in it. */
interface Row {
  clue: Clue;
  text: string;
  hasHash: boolean;
}

/** Their cells describe somebody else, not the row's value. */
const OTHER_PARTY =
  /masquerad|poses|disguis|imperson|mimic|spoof|decoy|lure|target|victim|legit|side.?load/i;
const NAME_COLUMN = /^(?:file|path|name)s?$|file.?name|detect|package/i;
const PROVIDER_COLUMN = /^(?:registrar|isp|hoster|(?:hosting )?provider)s?$/i;

/** A type such as "File name" says what the value is, as a column's name would. */
export function readType(type: string): Clue {
  const clue = readHeading(type);
  return clue === 'accused' ? null : clue;
}

/** What the cells that describe a row say. Next to a malware's name, "decoy" clears nothing. */
export function readRow(cells: Cell[]): Clue {
  const notes = cells.filter(({ column }) => !OTHER_PARTY.test(column));
  const clues = notes.map(({ text, column }) =>
    /type$/i.test(column) ? readType(text) : readNote(text),
  );
  return clues.includes('accused') ? 'accused' : (clues.find(Boolean) ?? null);
}

function readColumn(column: string): Clue {
  if (column === '') return null;
  if (PROVIDER_COLUMN.test(column)) return 'reference';
  const clue = readHeading(column);
  return NAME_COLUMN.test(column) && !/url|domain|host/i.test(column) ? 'name' : clue;
}

/** Returns a function that tells why a value is context, or null for an indicator. */
export function roleReader(style: Style, outline: Outline) {
  const citations = new Citations(style);

  return (mention: Mention, { text, column }: Cell, row: Row): ContextReason | null => {
    const { value, start } = mention;
    const { heading, previous } = outline;
    const holding = (clue: Clue, words: string): Clue =>
      clue === null || clue === 'accused' || canHold(clue, mention, words) ? clue : null;
    // An AS number beside other words says where something is hosted.
    const isHoster =
      value.type === 'asn' && (start > 2 || !row.text.slice(0, 20).includes(mention.written));
    if (isHoster) return 'reference';

    // Most lines of most lists hold one name, address or hash and nothing else.
    const isAlone = mention.written === row.text && value.type !== 'url' && value.type !== 'email';
    const isPlain = heading === '' && !style.isLaidOut && value.text === mention.written;
    if (isAlone && isPlain) return null;

    // The closer the words are to the value, the more they count.
    const beside = holding(readNeighbours(mention), text);
    const ofColumn = holding(readColumn(column), column);
    const isInCell = text !== row.text;
    const isBareCell = isInCell && countWords(mention.before + mention.after) === 0;
    const cited = (): Clue =>
      isBareCell && value.type !== 'url'
        ? null
        : citations.judge(mention, text, { heading, previous: isInCell ? '' : previous });
    const ofHeading = (): Clue => {
      if (outline.clue === 'name' && namesThreat(mention.before)) return null;
      // Under "Sources", a list of bare names is more likely the sources of an attack.
      if (outline.clue === 'reference' && isAlone) return null;
      return holding(outline.clue, heading);
    };

    const clue =
      [beside, ofColumn].find((each) => each !== null && each !== 'accused') ??
      readAsName(mention, column || heading, row.hasHash) ??
      cited() ??
      beside ??
      holding(row.clue, row.text) ??
      ofColumn ??
      ofHeading();
    return clue === 'accused' ? null : clue;
  };
}
