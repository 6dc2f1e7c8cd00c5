import { readTime } from '#contract/time.ts';
import type { EntryImporter } from '#server/importers/importer.ts';
import { jsonEntries } from '#server/importers/json-entries.ts';
import { headHasKeys, isJson } from '#server/importers/json.ts';
import { hasHeader, tableRows } from '#server/importers/table.ts';
import { asText, type JsonObject } from '#server/lib/json.ts';
import { Rejection } from '#server/records/sink.ts';
import { type EpssRecord, requireCveId } from '#server/records/vulnerabilities.ts';

const LAYOUT = {
  columns: {
    cve: ['cve', 'cve id'],
    epss: ['epss', 'epss score'],
    percentile: ['percentile', 'epss percentile'],
    date: ['date', 'score date'],
  },
  required: ['cve', 'epss'],
} as const;

/** A spreadsheet may have given it a decimal comma or a per cent sign. */
function readShare(value: unknown, field: string): number | null {
  const text = asText(value)?.trim();
  if (!text) return null;
  const number = Number(text.replace(',', '.').replace(/\s*%$/, 'e-2'));
  if (number >= 0 && number <= 1) return number;
  throw new Rejection(`${field} is not a number from 0 to 1: ${text.slice(0, 60)}`);
}

function readRecord(entry: JsonObject, fileDate: number | null): EpssRecord {
  const id = requireCveId(entry.cve, 'cve');
  const probability = readShare(entry.epss, 'epss');
  if (probability === null) throw new Rejection('epss is missing');
  const percentile = readShare(entry.percentile, 'percentile');
  return { id, probability, percentile, scored: readTime(entry.date) ?? fileDate };
}

export const epss: EntryImporter = {
  name: 'epss',
  label: 'EPSS scores',
  howTo: 'Download epss_scores-current.csv.gz from first.org/epss, or save a reply of its API.',
  source: { name: 'epss', kind: 'feed' },
  reads: 'entries',
  detect: (head) =>
    headHasKeys(head, 'data', 'cve', 'epss', 'percentile') ||
    (/epss/i.test(head.text) && hasHeader(head, LAYOUT)),
  async *entries(file, sink) {
    // The first files had no comment line, and say their date only in their name.
    const fileDate = readTime(
      /score_date:(\d{4}-\d\d-\d\d)/.exec(file.head.text)?.[1] ??
        /epss_scores-(\d{4}-\d\d-\d\d)/.exec(file.name)?.[1],
    );
    const read = (entry: JsonObject): void => sink.reference('epss', readRecord(entry, fileDate));
    if (isJson(file.head)) {
      yield* jsonEntries(file, sink, read, ['data']);
      return;
    }
    for await (const { position, get } of tableRows(file, LAYOUT, sink)) {
      if (get('cve').startsWith('#')) continue;
      const scores = { epss: get('epss'), percentile: get('percentile') };
      yield { position, read: () => read({ cve: get('cve'), date: get('date'), ...scores }) };
    }
  },
};
