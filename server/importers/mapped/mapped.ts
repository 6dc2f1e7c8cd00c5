import {
  type ColumnMapping,
  faultOfMapping,
  MAPPED_FORMAT,
  readMapping,
  writeMapping,
} from '#contract/terms/log-reading.ts';
import { type FileHead, type LineImporter, UnreadableFile } from '#server/importers/importer.ts';
import { isJson } from '#server/importers/json.ts';
import { findDateOrder, LogClock } from '#server/importers/log-clock.ts';
import { findCsvHeader } from './csv-lines.ts';
import { columnsOf, guessMapping, showsOurMachines, unmappedWarnings } from './guess-mapping.ts';
import { readRow } from './read-row.ts';
import { readingRows, sampleRows } from './rows.ts';

const COLUMNS_NAMED = 40;

/** Why a file cannot be read with a mapping, if so. A JSON record leaves out what it lacks. */
export function misfitOf(head: FileHead, mapping: ColumnMapping): string | null {
  const columns = columnsOf(sampleRows(head));
  if (columns.length === 0) {
    return 'The file is neither CSV with rows, nor JSON objects.';
  }

  const needed = isJson(head) ? [mapping.time, mapping.machine] : Object.values(mapping);
  const missing = needed.find((column) => column && !columns.includes(column));
  const fault = missing ? `The file has no column "${missing}".` : faultOfMapping(mapping);
  return fault && `${fault} Its columns are: ${columns.slice(0, COLUMNS_NAMED).join(', ')}.`;
}

/** Numbered columns are in any CSV file with no header, so there the values must fit too. */
export function isLikeMapped(head: FileHead, mapping: ColumnMapping): boolean {
  const hasNames = isJson(head) || findCsvHeader(head)?.lines.length !== 0;
  return hasNames || showsOurMachines(sampleRows(head), mapping);
}

const guessFor = (head: FileHead): string => writeMapping(guessMapping(sampleRows(head)));

export const mapped: LineImporter = {
  name: MAPPED_FORMAT,
  label: 'Other CSV or JSON log',
  howTo: 'Export events from a SIEM or a firewall, and map the columns once. The source remembers.',
  source: { name: 'other-logs', kind: 'sensor' },
  reads: 'lines',

  detect(head) {
    const rows = sampleRows(head);
    const guess = guessMapping(rows);
    return !faultOfMapping(guess) && showsOurMachines(rows, guess);
  },

  // A guess is used only where someone asked for this format.
  async confirm({ head }) {
    throw new UnreadableFile(
      `This looks like a log whose columns are not mapped yet. Map them on the Data page, or check this guess and give it: \`--columns '${guessFor(head)}'\` (\`columns=\` in the API).`,
    );
  },

  async learn(file, reading) {
    const columns = reading.columns ?? guessFor(file.head);
    const misfit = misfitOf(file.head, readMapping(columns));
    if (misfit) throw new UnreadableFile(misfit);
    return { columns, dateOrder: reading.dateOrder ?? (await findDateOrder(file)) };
  },

  fit: (head) =>
    readingRows(mapped, head, (sink, _head, reading) => {
      const clock = new LogClock(sink, head, reading);
      const mapping = readMapping(reading.columns ?? guessFor(head));
      for (const warning of unmappedWarnings(sampleRows(head), mapping)) sink.warn(warning);
      return (row) => readRow(sink, clock, mapping, row);
    }),

  open() {
    throw new Error('A mapped log is read by the importer that `fit` returns.');
  },
};
