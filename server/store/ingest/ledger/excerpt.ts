import { crc32 } from 'node:zlib';
import { HOUR_MS } from '#contract/time.ts';
import type { Period, Segment } from '#server/store/sightings/ledger/segments.ts';
import { LedgerPosition, stateBefore, type StoredLine, type StoredSegments } from './position.ts';

/** A segment's period leaves out the lines at its ends that held nothing to store. */
const PERIOD_MARGIN_MS = HOUR_MS;
/** A log that repeats one line would otherwise be tried from each of its copies. */
const MOST_PLACES_TRIED = 100;

/** The first lines of a log, without its headers, and the period of their records. */
export interface Opening {
  lines: string[];
  period: Period;
  hasColumns: boolean;
}

/**
 * Gives `crc32(text, seed)` for any seed in four table lookups, so that a million stored lines are
 * searched in milliseconds. A CRC is linear: each byte of the seed adds its own part to the result.
 */
function checksumsOf(text: string): (seed: number) => number {
  const bytes = Buffer.from(text);
  const base = crc32(bytes);
  const parts = Uint32Array.from({ length: 4 * 256 }, (_, entry) => {
    const seed = (entry % 256) * 256 ** Math.floor(entry / 256);
    return crc32(bytes, seed) ^ base;
  });
  const part = (seed: number, byte: number): number =>
    parts[byte * 256 + ((seed >>> (byte * 8)) & 255)] ?? 0;
  return (seed) => (base ^ part(seed, 0) ^ part(seed, 1) ^ part(seed, 2) ^ part(seed, 3)) >>> 0;
}

function* placesIn(
  segment: Segment,
  checksumAfter: (seed: number) => number,
): Iterable<StoredLine> {
  let before = stateBefore({ segment, index: 0 }).checksum;
  for (let index = 0; index < segment.checks.length; index++) {
    const check = segment.checks[index] ?? 0;
    if (checksumAfter(before) === check) yield { segment, index };
    before = check;
  }
}

/** The stored lines of about this period that have the checksum of this one. */
async function placesOf(
  stored: StoredSegments,
  text: string,
  { firstSeen, lastSeen }: Period,
): Promise<StoredLine[]> {
  const keys = await stored.keysWithin({
    firstSeen: firstSeen - PERIOD_MARGIN_MS,
    lastSeen: lastSeen + PERIOD_MARGIN_MS,
  });
  const checksumAfter = checksumsOf(text);
  const places: StoredLine[] = [];
  for (const key of keys) {
    for (const segment of await stored.withKeys([key])) {
      for (const place of placesIn(segment, checksumAfter)) {
        if (places.push(place) === MOST_PLACES_TRIED) return places;
      }
    }
  }
  return places;
}

/**
 * Where a log begins among the stored lines: at the longest stored run of its first lines. That
 * is the middle of an earlier file for an excerpt, as from `tail`, and otherwise a file's start.
 */
export async function findStart(
  stored: StoredSegments,
  { lines, period, hasColumns }: Opening,
): Promise<{ position: LedgerPosition; run: number }> {
  async function runFrom(place?: StoredLine): Promise<number> {
    const position = new LedgerPosition(stored, hasColumns, place);
    let run = 0;
    for (const line of lines) {
      if (!(await position.passStored(line))) break;
      run++;
    }
    return run;
  }

  let best: { place?: StoredLine; run: number } = { run: await runFrom() };
  const [first] = lines;
  const places = first && best.run < lines.length ? await placesOf(stored, first, period) : [];
  for (const place of places) {
    const run = await runFrom(place);
    // Among millions of lines one checksum can match by chance; among segments' last lines it cannot.
    const isCertain = run > 1 || place.index === place.segment.checks.length - 1;
    if (isCertain && run > best.run) best = { place, run };
  }
  return { position: new LedgerPosition(stored, hasColumns, best.place), run: best.run };
}
