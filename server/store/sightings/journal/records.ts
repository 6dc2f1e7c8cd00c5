import { DAY_MS } from '#contract/time.ts';
import { placeOf } from '#server/store/sightings/calendar.ts';
import type { Part, State } from '#server/store/sightings/model.ts';

/** What one batch did to one row or document. */
export interface JournalRecord {
  /** See `fingerprintOf`. The journal holds no names, so retention leaves none behind in it. */
  fingerprint: bigint;
  /** It has a first and a last time only, and its largest count wins. */
  isSpan: boolean;
  /** Null if the batch created it. */
  before: State | null;
  /** What the batch brought. No part of a month's row reaches over two days. */
  parts: Part[];
}

const FINGERPRINT_BYTES = 8;
const MOST_NUMBER_BYTES = 8;
const [IS_SPAN, HAS_BEFORE, EACH_PART] = [1, 2, 4];

const halves = new Int32Array(2);
const whole = new BigUint64Array(halves.buffer);

/** 64 bits that stand for a key. Journals on disk depend on it, so it must never change. */
export function fingerprintOf(texts: readonly string[], seed: number): bigint {
  let [low, high] = [seed + 1, ~seed];
  for (const text of texts) {
    // One step past the end, which reads as 0, parts each text from the next.
    for (let index = 0; index <= text.length; index++) {
      const code = index < text.length ? text.charCodeAt(index) : 0;
      low = Math.imul(low ^ code, 0x9e3779b1);
      low ^= low >>> 15;
      high = Math.imul(high + code, 0x85ebca77);
      high ^= high >>> 13;
    }
  }
  halves[0] = low;
  halves[1] = high;
  return whole[0] ?? 0n;
}

/** The state after a batch has brought these parts. */
export function withParts(
  before: State | null,
  { parts, isSpan }: Pick<JournalRecord, 'parts' | 'isSpan'>,
): State | null {
  if (parts.length === 0) return before;
  const state = { firstSeen: Infinity, lastSeen: 0, count: 0, days: 0, ...before };
  for (const { firstSeen, lastSeen, count } of parts) {
    state.firstSeen = Math.min(state.firstSeen, firstSeen);
    state.lastSeen = Math.max(state.lastSeen, lastSeen);
    state.count = isSpan ? Math.max(state.count, count) : state.count + count;
    if (!isSpan) state.days |= placeOf(firstSeen).dayBit;
  }
  return state;
}

/**
 * All the fingerprints, then each record's numbers at seven bits a byte. A time is stored as its
 * distance from the first one, with the sign in the lowest bit.
 */
export function packRecords(records: readonly JournalRecord[]): Buffer {
  const numbers = records.reduce((sum, { parts }) => sum + 5 + parts.length * 3, 1);
  const packed = Buffer.allocUnsafe(
    records.length * FINGERPRINT_BYTES + numbers * MOST_NUMBER_BYTES,
  );
  const fingerprints = new BigUint64Array(records.length);
  records.forEach(({ fingerprint }, place) => (fingerprints[place] = fingerprint));
  packed.set(new Uint8Array(fingerprints.buffer));
  let end = records.length * FINGERPRINT_BYTES;

  function put(number: number): void {
    let rest = Math.min(Math.max(Math.floor(number), 0), Number.MAX_SAFE_INTEGER);
    for (; rest >= 128; rest = Math.floor(rest / 128)) packed[end++] = (rest & 127) | 128;
    packed[end++] = rest;
  }
  const origin = Math.floor((records[0]?.parts[0]?.firstSeen ?? 0) / DAY_MS) * DAY_MS;
  function putPart({ firstSeen, lastSeen, count }: Part): void {
    put(Math.abs(firstSeen - origin) * 2 + Number(firstSeen < origin));
    put(lastSeen - firstSeen);
    put(count);
  }

  put(origin);
  for (const { isSpan, before, parts } of records) {
    put(parts.length * EACH_PART + (before ? HAS_BEFORE : 0) + (isSpan ? IS_SPAN : 0));
    if (before) {
      putPart(before);
      put(before.days);
    }
    for (const part of parts) putPart(part);
  }
  return packed.subarray(0, end);
}

export function fingerprintsIn(packed: Uint8Array, records: number): BigUint64Array {
  return new BigUint64Array(new Uint8Array(packed.subarray(0, records * FINGERPRINT_BYTES)).buffer);
}

export function unpackRecords(packed: Uint8Array, records: number): JournalRecord[] {
  let at = records * FINGERPRINT_BYTES;
  function take(): number {
    let number = 0;
    for (let weight = 1, byte = 128; byte >= 128; weight *= 128) {
      byte = packed[at++] ?? 0;
      number += (byte & 127) * weight;
    }
    return number;
  }
  const origin = take();
  function takePart(): Part {
    const distance = take();
    const firstSeen = origin + Math.floor(distance / 2) * (distance % 2 ? -1 : 1);
    return { firstSeen, lastSeen: firstSeen + take(), count: take() };
  }

  return Array.from(fingerprintsIn(packed, records), (fingerprint) => {
    const header = take();
    const before = header & HAS_BEFORE ? { ...takePart(), days: take() } : null;
    const parts = Array.from({ length: Math.floor(header / EACH_PART) }, takePart);
    return { fingerprint, isSpan: (header & IS_SPAN) !== 0, before, parts };
  });
}
