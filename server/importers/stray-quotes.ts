import { splitLines } from './lines.ts';

/** A quoted cell that runs on for longer than this was never meant to. */
const MOST_LINES_IN_CELL = 50;

function grammarOf(separator: string) {
  const [between, blank] = [`[${separator}]`, separator === '\t' ? ' *' : '[ \\t]*'];
  const inQuotes = '[^"]*(?:""[^"]*)*';
  const cell = `(?:${blank}"${inQuotes}"${blank}|(?!${blank}")[^${separator}\\n]*)`;
  return {
    whole: new RegExp(`^${cell}(?:${between}${cell})*$`),
    open: new RegExp(`^(?:${cell}${between})*${blank}"${inQuotes}$`),
    // A quoted cell ends at the first quote that a separator follows.
    looseCell: new RegExp(
      `(?<=^|${between})${blank}(?:"(.*?)"${blank}(?=${between}|$)|([^${separator}]*))`,
      'g',
    ),
  };
}

/**
 * CSV text in which each row with a stray quote is quoted anew. A parser would stop at such a row,
 * or take the rows beneath it for part of its cell. Cells with line breaks pass unchanged.
 */
export async function* mendQuotes(
  chunks: AsyncIterable<string>,
  separator: string,
): AsyncIterable<string> {
  const { whole, open, looseCell } = grammarOf(separator);
  const requote = (line: string): string =>
    line.replace(looseCell, (_, quoted?: string, bare: string = '') => {
      const text = quoted ?? bare.replace(/^"/, '');
      return `"${text.replace(/""?/g, '""')}"`;
    });

  /** Takes the finished rows off the front of `lines`. */
  function takeRows(lines: string[], isLast: boolean): string {
    const rows: string[] = [];
    let at = 0;
    while (at < lines.length) {
      const line = lines[at] ?? '';
      let [row, end] = [line, at + 1];
      const isOpen = (): boolean => end - at < MOST_LINES_IN_CELL && open.test(row);
      const isWhole = (): boolean => !row.includes('"') || whole.test(row);
      while (!isWhole() && isOpen() && end < lines.length) row += `\n${lines[end++]}`;

      if (isWhole()) at = end;
      else if (!isLast && isOpen()) break;
      else [row, at] = [requote(line), at + 1];
      rows.push(`${row}\n`);
    }
    lines.splice(0, at);
    return rows.join('');
  }

  const waiting: string[] = [];
  for await (const lines of splitLines(chunks)) {
    for (const line of lines) waiting.push(line);
    yield takeRows(waiting, false);
  }
  yield takeRows(waiting, true);
}
