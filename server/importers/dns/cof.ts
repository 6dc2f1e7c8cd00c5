import { readName } from '#contract/values/names.ts';
import { answerFact } from '#server/importers/dns-answers.ts';
import type { LineImporter } from '#server/importers/importer.ts';
import { readsJsonLog, sampleObjects } from '#server/importers/json-log.ts';
import { requirePeriod } from '#server/importers/json.ts';
import { asNumber, asText, asTexts, isObject, type JsonObject } from '#server/lib/json.ts';
import { Rejection, type Sink } from '#server/records/sink.ts';

/** Version 2 of DNSDB's API frames each record as `{"obj": …}`, between `{"cond": …}` lines. */
function unframe(line: JsonObject): JsonObject {
  return isObject(line.obj) ? line.obj : line;
}

function requireText(record: JsonObject, field: string): string {
  const text = asText(record[field]);
  if (text === null) throw new Rejection(`${field} is missing`);
  return text;
}

/** CIRCL's newer service swaps `rrname` and `rdata`. Null where both are names, so either could be. */
function isSwapped(record: JsonObject): boolean | null {
  const { rrname, rdata } = record;
  if (typeof rrname !== 'string' || typeof rdata !== 'string' || !readName(rdata)) return false;
  return readName(rrname) ? null : true;
}

/** A record from a zone file has `zone_time_first` and `zone_time_last` instead. */
function readPeriod(record: JsonObject): { firstSeen: number; lastSeen: number } {
  const first = record.time_first ?? record.zone_time_first;
  const last = record.time_last ?? record.zone_time_last;
  return requirePeriod(first, last, ['time_first', 'time_last']);
}

/** Whether records are swapped, as shown by those whose answer is no name. Null if there are none. */
export function areSwapped(sample: readonly JsonObject[]): boolean | null {
  const telling = sample
    .filter((line) => /^(?:A|AAAA|MX)$/.test(asText(line.rrtype) ?? ''))
    .map(isSwapped);
  if (telling.includes(true)) return true;
  return telling.includes(false) ? false : null;
}

/** Reads Common Output Format records. `sample`, some of the same file, shows if they are swapped. */
export function cofReader(sink: Sink, sample: readonly JsonObject[]): (line: JsonObject) => void {
  const swappedHere = areSwapped(sample);

  return (line) => {
    if (line.cond === 'limited' || line.cond === 'failed') {
      sink.warn('The service that wrote this file says that its results are incomplete.');
    }
    if (line.cond !== undefined && line.obj === undefined) {
      sink.skip('status line');
      return;
    }
    const record = unframe(line);
    const rrname = requireText(record, 'rrname');
    const type = requireText(record, 'rrtype');
    if (record.rdata === undefined) throw new Rejection('rdata is missing');
    const period = readPeriod(record);
    const count = Math.max(1, Math.floor(asNumber(record.count) ?? 1));
    const swapped = swappedHere && isSwapped(record) !== false;

    for (const rdata of asTexts(record.rdata)) {
      const [name, data] = swapped ? [rdata, rrname] : [rrname, rdata];
      const fact = answerFact(sink, { name, type, data });
      if (fact) sink.span({ ...fact, ...period, count });
    }
  };
}

export const cof: LineImporter = {
  name: 'cof',
  label: 'Passive DNS Common Output Format',
  howTo: 'Save the JSON reply of CIRCL, DNSDB or another passive DNS service.',
  source: { name: 'cof', kind: 'provider' },
  detect: (head) =>
    sampleObjects(head)
      .map(unframe)
      .some((record) => record.rrname && record.rrtype),
  ...readsJsonLog((sink, head) => cofReader(sink, sampleObjects(head))),
};
