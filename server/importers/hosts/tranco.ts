import { readName } from '#contract/values/names.ts';
import type { EntryImporter, FileHead } from '#server/importers/importer.ts';
import { announcesIndicators } from '#server/importers/intel/list-evidence.ts';
import { headRows, tableRows } from '#server/importers/table.ts';
import type { Ranking } from '#server/records/ranking.ts';
import { Rejection } from '#server/records/sink.ts';

const LAYOUT = {
  columns: { rank: ['rank'], domain: ['domain', 'name'] },
  required: ['rank', 'domain'],
} as const;
const NAMES_A_RANKING = /tranco|top-?1m/i;
/** A spreadsheet may have saved 12 as `12.0`. */
const RANK = /^[1-9]\d{0,7}(?:\.0+)?$/;
const ROWS_TO_JUDGE = 10;

function readRow(cells: string[]): Omit<Ranking, 'opensList'> | null {
  const [first = '', second = '', ...others] = cells.filter(Boolean);
  const [rank, text] = RANK.test(first) ? [first, second] : [second, first];
  const name = others.length === 0 && RANK.test(rank) ? readName(text) : null;
  return name?.includes('.') ? { name, rank: Number(rank) } : null;
}

/** A numbered list of indicators looks the same, so a short file has to say that it is a ranking. */
function detect(head: FileHead): boolean {
  const label = [head.name, ...head.lines.slice(0, 3)].join('\n');
  if (announcesIndicators(label) || (head.complete && !NAMES_A_RANKING.test(label))) return false;

  const rows = headRows(head, LAYOUT).filter((cells) => cells.some(Boolean));
  const ranks = rows.map((cells) => readRow(cells)?.rank ?? 0);
  const judged = ranks.slice(ranks.findIndex(Boolean)).slice(0, ROWS_TO_JUDGE);
  const [top = 0] = judged;
  const inOrder = judged.filter((rank, index) => rank === top + index);
  return top > 0 && top <= 2 && inOrder.length > judged.length / 2;
}

export const tranco: EntryImporter = {
  name: 'tranco',
  label: 'Tranco ranking',
  howTo: 'Download top-1m.csv.zip from tranco-list.eu.',
  source: { name: 'tranco', kind: 'feed' },
  // Not a log: a new list that starts like the last one is still to be read whole.
  reads: 'entries',
  detect,
  async *entries(file, sink) {
    let soundRows = 0;
    for await (const { position, cells, header, get } of tableRows(file, LAYOUT, sink)) {
      const row = readRow(header ? [get('rank'), get('domain')] : cells);
      const opensList = row !== null && ++soundRows === 1;
      const read = (): void => {
        if (!row) throw new Rejection('not a rank and a domain');
        sink.reference('ranking', { name: row.name, rank: row.rank, opensList });
      };
      yield { position, read };
    }
  },
};
