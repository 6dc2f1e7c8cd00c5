import type { Services } from '#server/platform/services.ts';
import { Rejection } from '#server/records/sink.ts';
import { BatchBuilder } from '#server/store/ingest/batch-builder.ts';
import { storeRecords } from '#server/store/ingest/store-records.ts';
import type { UndoneRepeat } from '#server/store/sightings/journal/lines.ts';
import { type LogRecord, sendRecords, timeOf } from '#server/store/sightings/journal/log-record.ts';
import type { Days } from '#server/store/sightings/journal/undo.ts';
import type { Source } from '#server/store/sources/sources.ts';

/** An undo may run inside the server, and shares its memory. */
const SHARE_OF_BATCH = 0.5;

function fallsOn(days: Days[], records: LogRecord[]): boolean {
  const times = records.map((record) => timeOf(record) ?? 0);
  return days.some(({ start, end }) => times.some((time) => time >= start && time <= end));
}

async function storeRepeat(
  services: Services,
  source: Source,
  { importId, key, facets: due }: UndoneRepeat,
  undoneDays: Days[],
): Promise<void> {
  const batchRows = services.sightings.batchRows * SHARE_OF_BATCH;
  const clock = { contacts: true, batchRows, now: Date.now() };
  const sink = new BatchBuilder(clock);
  const taken = new Uint32Array(due.length);
  // The ledger counts the lines of undone days as held, by no import. That keeps them out for good.
  const leftOut = new Uint32Array(due.length);

  async function store(lines: Uint32Array, owner?: number): Promise<void> {
    const delivery = { importId: owner, now: clock.now, restores: true };
    await storeRecords(services, source, sink.take(), [{ key, taken: lines }], delivery);
    lines.fill(0);
  }

  for await (const { at, copies } of services.sightings.copiesOf(source.id, key)) {
    // A record with no time is dated by the import that repeated it.
    clock.now = at;
    for (const [line, copied, records] of copies) {
      const facets = (due[line] ?? 0) & copied;
      if (facets === 0) continue;
      due[line] = (due[line] ?? 0) & ~facets;
      const lines = fallsOn(undoneDays, records) ? leftOut : taken;
      lines[line] = (lines[line] ?? 0) | facets;
      try {
        if (lines === taken) sink.takingOnly(facets, () => sendRecords(sink, records));
      } catch (error) {
        // Its first import has reported why the rest of it is rejected.
        if (!(error instanceof Rejection)) throw error;
      }
    }
    if (sink.isFull()) await store(taken, importId);
  }
  if (taken.some(Boolean)) await store(taken, importId);
  if (leftOut.some(Boolean)) await store(leftOut);
}

/** Stores the undone lines of a log again that another import has repeated, as that import's. */
export async function storeRepeatedLines(
  services: Services,
  source: Source,
  undoneDays: Days[],
): Promise<void> {
  for await (const repeat of services.sightings.undoneRepeats(source.id)) {
    await storeRepeat(services, source, repeat, undoneDays);
  }
}
