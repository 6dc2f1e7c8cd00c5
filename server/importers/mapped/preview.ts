import type { MappingPreview } from '#contract/routes/data/log-reading.ts';
import { readMapping, writeMapping } from '#contract/terms/log-reading.ts';
import { toIsoTime } from '#contract/time.ts';
import type { FileContent, Reading } from '#server/importers/importer.ts';
import { findDateOrder, LogClock } from '#server/importers/log-clock.ts';
import type { NetworkEvent } from '#server/records/event.ts';
import { keyText } from '#server/records/keys.ts';
import { Rejection, type Sink } from '#server/records/sink.ts';
import { columnsOf, guessMapping, unmappedWarnings } from './guess-mapping.ts';
import { misfitOf } from './mapped.ts';
import { readRow, valueIn } from './read-row.ts';
import { sampleRows } from './rows.ts';

const EVENTS_SHOWN = 5;
const WARNINGS_SHOWN = 4;
const COLUMNS_SHOWN = 500;
const EXAMPLE_LENGTH = 40;

function toShown(event: NetworkEvent): MappingPreview['events'][number] {
  const [address] = event.addresses;
  const { way, port, url, blocked } = event;
  return {
    time: toIsoTime(event.time),
    machine: keyText(event.machine),
    name: event.name && keyText(event.name),
    address: address ? keyText(address) : null,
    way,
    port,
    url,
    blocked,
  };
}

/** The events that a file's first rows give. With no mapping, one is guessed. */
export async function previewMapping(file: FileContent, given: Reading): Promise<MappingPreview> {
  const rows = sampleRows(file.head);
  const columns = given.columns ?? writeMapping(guessMapping(rows));
  const mapping = readMapping(columns);
  const problem = misfitOf(file.head, mapping);
  const reading = { ...given, dateOrder: given.dateOrder ?? (await findDateOrder(file)) };

  const events: NetworkEvent[] = [];
  const warnings = new Set(unmappedWarnings(rows, mapping));
  const ignore = (): void => undefined;
  const sink: Sink = {
    event: (event) => events.push(event),
    warn: (message) => warnings.add(message),
    skip: (reason) => warnings.add(`Not stored: ${reason}`),
    sighting: ignore,
    span: ignore,
    document: ignore,
    reference: ignore,
  };
  const clock = new LogClock(sink, file.head, reading);
  for (const row of problem ? [] : rows) {
    try {
      readRow(sink, clock, mapping, row);
    } catch (error) {
      if (!(error instanceof Rejection)) throw error;
      warnings.add(`Rejected: ${error.message}`);
    }
  }

  const exampleOf = (name: string): string =>
    rows.map((row) => valueIn(row, name)).find(Boolean) ?? '';
  return {
    available: columnsOf(rows)
      .slice(0, COLUMNS_SHOWN)
      .map((name) => ({ name, example: exampleOf(name).slice(0, EXAMPLE_LENGTH) })),
    columns,
    timeZone: reading.timeZone ?? null,
    dateOrder: reading.dateOrder ?? null,
    problem,
    warnings: [...warnings].slice(0, WARNINGS_SHOWN),
    events: events.slice(0, EVENTS_SHOWN).map(toShown),
  };
}
