import { DAY_MS, readTime } from '#contract/time.ts';
import type { Sink } from '#server/records/sink.ts';

const SPREADSHEET_DAY = /^[3-6]\d{4}(?:\.\d+)?$/;
const COMPACT_DAY = /^(20\d\d)(\d\d)(\d\d)$/;
const SPREADSHEET_EPOCH = Date.UTC(1899, 11, 30);

/** Year first, day first with dots, or with the month's name. Null where the order is in doubt. */
function readDate(text: string): number | null {
  const [, first = '', mark, second = '', year, clock = ''] =
    /^(\d\d?)([./-])(\d\d?)\2(\d{4})(.*)$/.exec(text) ?? [];
  if (!year) return readTime(text.replace(COMPACT_DAY, '$1-$2-$3')) ?? readNamedDate(text);
  const isDayFirst = mark === '.' || Number(first) > 12 || first === second;
  if (!isDayFirst && Number(second) <= 12) return null;
  const [day, month] = isDayFirst ? [first, second] : [second, first];
  return readTime(`${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}${clock}`);
}

function readNamedDate(text: string): number | null {
  const hasMonth = /\b(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)/i.test(text);
  return hasMonth && /\d{4}/.test(text) ? Date.parse(`${text} UTC`) || null : null;
}

/** Neighbouring rows mostly share their date. */
let lastDate: { text: string; time: number | null } = { text: '', time: null };

/** A date as a spreadsheet may have rewritten it. One that is in doubt is counted and left out. */
export function readListedDate(text: string | null, sink: Sink): number | null {
  if (!text) return null;
  if (SPREADSHEET_DAY.test(text)) {
    return SPREADSHEET_EPOCH + Math.round((Number(text) * DAY_MS) / 1000) * 1000;
  }
  if (text !== lastDate.text) lastDate = { text, time: readDate(text) };
  const { time } = lastDate;
  if (time === null) sink.skip('date left out: write it as YYYY-MM-DD');
  return time;
}
