import { readName } from '#contract/names.ts';
import { type EntryImporter, type FileHead, Rejection } from '#server/importers/importer.ts';
import { splitLines } from '#server/importers/lines.ts';

export interface Ranking {
  name: string;
  rank: number;
}

declare module '#server/importers/importer.ts' {
  interface ReferenceRecords {
    ranking: Ranking;
  }
}

const ROW = /^"?(\d{1,8})"?[,;\t]"?([^\s",;]+)"?\s*$/;
const HEADER = /^"?rank"?[,;\t]/i;

function readRanking(line: string): Ranking | null {
  const [, rank, text = ''] = ROW.exec(line) ?? [];
  const name = readName(text);
  return name ? { name, rank: Number(rank) } : null;
}

/** A numbered list of indicators looks the same, so a short file has to be named like a ranking. */
function detect({ name, lines, complete }: FileHead): boolean {
  const first = lines.filter((line) => !HEADER.test(line)).slice(0, 10);
  const isRanked = first.every((line, index) => readRanking(line)?.rank === index + 1);
  return first.length > 0 && isRanked && (!complete || /tranco|top-?1m/i.test(name));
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
    let number = 0;
    for await (const lines of splitLines(file.chunks())) {
      for (const line of lines) {
        number++;
        if (line.trim() === '' || HEADER.test(line)) continue;
        const read = (): void => {
          const ranking = readRanking(line);
          if (!ranking) throw new Rejection('not a rank and a domain');
          sink.reference('ranking', ranking);
        };
        yield { position: `line ${number}`, read };
      }
    }
  },
};
