import type { Output } from '#contract/routes.ts';
import type { Repeats } from '#contract/routes/intel/machines.ts';
import { DAY_MS, dayNumber, HOUR_MS, MINUTE_MS, toIsoTime } from '#contract/time.ts';
import { toEventRecord } from '#server/modules/intel/events/events.ts';
import { findGaps } from '#server/modules/intel/events/gaps.ts';
import { selectValue } from '#server/modules/intel/events/selection.ts';
import { withVerdicts } from '#server/modules/intel/events/verdicts.ts';
import type { IntelView } from '#server/modules/intel/intel-view.ts';
import { ownSensors } from '#server/modules/intel/matches/sensors.ts';
import { AppError } from '#server/platform/errors.ts';
import type { Parsed } from '#server/platform/module.ts';
import { valueKey } from '#server/records/keys.ts';
import { keyTest } from '#server/store/events/filter.ts';
import type { EventSelection, StoredEvent } from '#server/store/events/model.ts';
import { periodOfMachine } from './machines.ts';

type ActivityQuery = Parsed<'GET /api/v1/machines/:address/activity'>;

const BUCKET_LENGTHS = [
  ...[1, 5, 15].map((seconds) => seconds * 1000),
  ...[1, 5, 15].map((minutes) => minutes * MINUTE_MS),
  ...[1, 6].map((hours) => hours * HOUR_MS),
  ...[1, 7, 30, 365].map((days) => days * DAY_MS),
];
const MOST_BUCKETS = 210;
/** Bounds the memory of one read. */
const MOST_FOLDS = 200_000;
/** An A and an AAAA query, or one event that two sensors saw. */
const SAME_MOMENT_MS = 500;
const FEWEST_STEADY_GAPS = 4;

async function selectionOf(intel: IntelView, input: ActivityQuery): Promise<EventSelection> {
  const { address, query, way, start, end } = input;
  const { hosts, ...tests } = query ? await selectValue(intel, query) : {};
  // The machine already says which blocks to read, so a host needs no index.
  const isHost = hosts && keyTest(hosts);
  return {
    ...(isHost ? { anyOf: { name: isHost, addresses: isHost } } : tests),
    sources: ownSensors(intel).ids,
    machines: [valueKey(address)],
    ways: way && [way],
    start,
    end,
  };
}

/** Days on which the machine has contacts that no event tells of, as after an upgrade. */
async function countDaysWithoutEvents(
  intel: IntelView,
  { sources, machines = [], start, end }: EventSelection & { start: number; end: number },
): Promise<number> {
  const { sightings } = intel.services;
  const coverage = await sightings.events.coverage({ sources });
  if ((await findGaps(intel, coverage, { start, end })).length === 0) return 0;

  const covered = new Set(coverage.map(({ day }) => day));
  const selection = { sources, kinds: ['contact'], side: 'subject', keys: machines } as const;
  const { days } = await sightings.activity(selection, {});
  return days.filter(
    ([day]) => day >= dayNumber(start) && day <= dayNumber(end) && !covered.has(day),
  ).length;
}

export async function readActivity(
  intel: IntelView,
  input: ActivityQuery,
): Promise<Output<'GET /api/v1/machines/:address/activity'>> {
  const { events } = intel.services.sightings;
  const { firstSeen, lastSeen } = await periodOfMachine(intel, valueKey(input.address));
  if (firstSeen === null || lastSeen === null) {
    return { bucketSeconds: 1, buckets: [], total: 0, daysWithoutEvents: 0 };
  }

  const { start = Math.min(firstSeen, input.end ?? Infinity) } = input;
  const { end = Math.max(lastSeen, start) } = input;
  const length =
    BUCKET_LENGTHS.find((each) => (end - start) / each <= MOST_BUCKETS) ?? 100 * 365 * DAY_MS;
  const selection = await selectionOf(intel, input);
  const filled = await events.buckets(selection, length);
  const countsAt = new Map(filled.map(({ time, counts }) => [time, counts]));

  const buckets = [];
  for (let time = Math.floor(start / length) * length; time <= end; time += length) {
    buckets.push({ time: toIsoTime(time), counts: countsAt.get(time) ?? {} });
  }
  return {
    bucketSeconds: length / 1000,
    buckets,
    total: filled.flatMap(({ counts }) => Object.values(counts)).reduce((a, b) => a + b, 0),
    daysWithoutEvents: await countDaysWithoutEvents(intel, { ...selection, start, end }),
  };
}

/** Equal events, as the earliest of them with the bytes of all. */
interface Fold {
  event: StoredEvent;
  times: number[];
}

/** A name's addresses rotate, and Zeek may give each certificate a new id, so neither parts events. */
function identityOf(event: StoredEvent): string {
  const { way, inbound, blocked, name, addresses, port, url, md5, sha1, sha256 } = event;
  const rest = [event.ja3, event.ja4, event.signature];
  return [way, inbound, blocked, name ?? addresses, port, url, md5, sha1, sha256, rest].join('\0');
}

const addBytes = (a: number | null, b: number | null): number | null =>
  a === null ? b : a + (b ?? 0);

async function foldEvents(batches: AsyncIterable<StoredEvent[]>): Promise<Fold[]> {
  const folds = new Map<string, Fold>();
  for await (const events of batches) {
    for (const event of events) {
      const identity = identityOf(event);
      const fold = folds.get(identity);
      if (!fold) {
        folds.set(identity, { event, times: [event.time] });
        continue;
      }
      const bytesSent = addBytes(fold.event.bytesSent, event.bytesSent);
      const bytesReceived = addBytes(fold.event.bytesReceived, event.bytesReceived);
      if (event.time < fold.event.time) fold.event = event;
      Object.assign(fold.event, { bytesSent, bytesReceived });
      fold.times.push(event.time);
    }
    if (folds.size > MOST_FOLDS) {
      const most = MOST_FOLDS.toLocaleString('en');
      throw new AppError(
        'too_large',
        `This machine did more than ${most} different things in a day. Choose a shorter time, or do not fold repeats.`,
      );
    }
  }
  return [...folds.values()].sort((a, b) => a.event.time - b.event.time);
}

/** The pace is steady if four gaps in five are within a fifth of the median, as a beacon's are. */
function repeatsOf(times: number[]): Repeats {
  times.sort((a, b) => a - b);
  const gaps = times
    .slice(1)
    .map((time, index) => time - (times[index] ?? time))
    .filter((gap) => gap >= SAME_MOMENT_MS);
  const median = gaps.toSorted((a, b) => a - b)[gaps.length >> 1] ?? 0;
  const usual = gaps.filter((gap) => Math.abs(gap - median) <= median / 5).length;
  const isSteady = usual >= Math.max(FEWEST_STEADY_GAPS, gaps.length * 0.8);
  return {
    count: times.length,
    until: toIsoTime(times.at(-1) ?? 0),
    everySeconds: isSteady ? Math.round(median / 1000) : null,
  };
}

/** It reads a day at a time until the page is full, so six months cost no more than one day. */
async function readFolds(
  intel: IntelView,
  input: Parsed<'GET /api/v1/machines/:address/timeline'>,
) {
  const { events } = intel.services.sightings;
  const { start = 0, end = Infinity, size } = input;
  const selection = await selectionOf(intel, input);
  const sensors = ownSensors(intel);
  const isNewestFirst = input.order === 'desc';

  const days = [...new Set((await events.coverage(selection)).map(({ day }) => day))];
  if (isNewestFirst) days.reverse();
  const [fromDay = days[0] ?? 0, skipped = 0] = input.cursor?.split('-').map(Number) ?? [];

  const results = [];
  for (const day of days.filter((each) => (isNewestFirst ? each <= fromDay : each >= fromDay))) {
    const folds = await foldEvents(
      events.scan({
        ...selection,
        start: Math.max(start, day * DAY_MS),
        end: Math.min(end, (day + 1) * DAY_MS - 1),
      }),
    );
    if (isNewestFirst) folds.reverse();

    for (const [place, { event, times }] of folds.entries()) {
      if (day === fromDay && place < skipped) continue;
      if (results.length === size) return { results, next: `${day}-${place}` };
      results.push({ ...toEventRecord(event, sensors), repeats: repeatsOf(times) });
    }
  }
  return { results, next: null };
}

export async function readTimeline(
  intel: IntelView,
  input: Parsed<'GET /api/v1/machines/:address/timeline'>,
): Promise<Output<'GET /api/v1/machines/:address/timeline'>> {
  const { results, next } = await readFolds(intel, input);
  return { next, results: await withVerdicts(intel, results) };
}
