import type { Reading } from '#server/importers/importer.ts';
import { readListedDate } from '#server/importers/intel/dates.ts';
import { wallClockOf } from '#server/importers/time-zones.ts';
import { readCvss } from '#server/importers/vulnerabilities/cve-fields.ts';
import { requirePort } from '#server/records/services.ts';
import { Rejection, type Sink } from '#server/records/sink.ts';
import { readCveId } from '#server/records/vulnerabilities.ts';

/** A spreadsheet may have saved 443 as `443.0`. */
export function wholeNumber(text: string): string {
  return text.replace(/[.,]0+$/, '');
}

/** Null for the host as a whole, which is port 0 or an empty cell. */
export function readPort(text: string): number | null {
  return requirePort(wholeNumber(text) || 0) || null;
}

export function readScore(sink: Sink, text: string): number | null {
  const score = readCvss(text.replace(',', '.'));
  if (score === null && text !== '') sink.skip('CVSS score that is not a number from 0 to 10');
  return score;
}

export const SLASHED_DATE = /^(\d\d?)\/(\d\d?)\/(\d{4})/;
const NAMES_ZONE = /(?:Z|UTC|GMT|:\d\d ?[+-]\d\d:?\d\d)$/;

export type ReadScanTime = (text: string) => number | null;

/** An unreadable time is refused: taken for today's, an old result could reopen or close findings. */
export function scanTimeReader(
  sink: Sink,
  { dateOrder, timeZone }: Pick<Reading, 'dateOrder' | 'timeZone'>,
): ReadScanTime {
  const inZone = wallClockOf(timeZone ?? 'UTC');

  function yearFirst(date: string, first: string, second: string, year: string): string {
    const [month, day] = dateOrder === 'day-first' ? [second, first] : [first, second];
    if (!dateOrder || Number(month) > 12) return date;
    return `${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}`;
  }

  return (text) => {
    if (/^(?:n\/a)?$/i.test(text)) return null;
    // Tenable.sc writes `Mar 4, 2024 10:00:00 EST`.
    const zoned = /^[a-z]{3} \d.* [A-Z]{3,4}$/i.test(text) ? Date.parse(text) : NaN;
    if (zoned) return zoned;

    const written = text.replace(SLASHED_DATE, yearFirst).replace(/ [A-Z]{3,4}$/, '');
    const time = readListedDate(written, sink);
    if (time === null) {
      throw new Rejection(`"${text.slice(0, 60)}" is not a time such as 2024-03-04 10:00`);
    }
    return NAMES_ZONE.test(text) ? time : (inZone(time)[0] ?? time);
  };
}

export function readCves(texts: string[]): string[] {
  const ids = texts.flatMap((text) => text.split(/[\s,;]+/)).flatMap((id) => readCveId(id) ?? []);
  return [...new Set(ids)];
}
