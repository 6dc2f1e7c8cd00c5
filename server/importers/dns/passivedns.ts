import { givesAddress, observeAnswer } from '#server/importers/dns-answers.ts';
import { observeLookup } from '#server/importers/events.ts';
import type { LineImporter } from '#server/importers/importer.ts';
import { parseLogLine, sampleObjects } from '#server/importers/json-log.ts';
import { requireTime } from '#server/importers/json.ts';
import { asNumber, asText, type JsonObject } from '#server/lib/json.ts';
import { Rejection, type Sink } from '#server/records/sink.ts';

const SEPARATOR = '||';
const FIELDS_WITHOUT_COUNT = 8;
const FIRST_FIELDS = /\d\|\|[\da-f.:]+\|\|[\da-f.:]+\|\|\w+\|\|/i;
/** For a query that failed, the error stands in place of the answer. */
const ERROR = /^(?:FORMERR|SERVFAIL|NXDOMAIN|NOTIMPL|REFUSED|YXDOMAIN|[YN]XRRSET|NOTAUTH|NOTZONE)$/;

/** Gives a line the field names of the tool's JSON form. */
function splitLine(line: string): JsonObject {
  const fields = line.trim().split(SEPARATOR);
  if (fields.length < FIELDS_WITHOUT_COUNT) {
    throw new Rejection(`${fields.length} fields, where 9 are expected`);
  }
  const [time = '', client, server, , query, type, ...rest] = fields;
  // Old releases write no count after the TTL. A TXT answer may itself hold the separator.
  const hasCount = rest.length > 2 && /^\d+$/.test(rest.at(-2) ?? '');
  return {
    timestamp: time.replace(/^.*: /, ''),
    client,
    server,
    query,
    type,
    answer: rest.slice(0, hasCount ? -2 : -1).join(SEPARATOR),
    count: hasCount ? rest.at(-1) : 1,
  };
}

function readRecord(sink: Sink, record: JsonObject): void {
  const time = requireTime(record.timestamp ?? record.timestamp_s, 'the timestamp');
  const name = asText(record.query);
  if (name === null) throw new Rejection('the query is missing');
  const data = asText(record.answer) ?? '';
  const count = Math.max(1, Math.floor(asNumber(record.count) ?? 1));

  // The count covers all clients since the record was last written, and only one is named.
  const peers = { client: asText(record.client), server: asText(record.server) };
  const type = asText(record.type) ?? '';
  observeLookup(sink, 'query', { time, peers, name, answers: givesAddress(type) ? [data] : [] });
  if (ERROR.test(data)) return;
  observeAnswer(sink, { name, type, data }, time, count);
}

export const passivedns: LineImporter = {
  name: 'passivedns',
  label: 'gamelinux passivedns log',
  howTo: 'Take passivedns.log with its default fields, as text or JSON.',
  source: { name: 'passivedns', kind: 'sensor' },
  reads: 'lines',
  hasColumns: true,
  detect: (head) =>
    head.lines.some((line) => FIRST_FIELDS.test(line.slice(0, 300))) ||
    sampleObjects(head).some((record) => record.timestamp_s && record.query),
  openObjects: (sink) => (record) => readRecord(sink, record),
  open: (sink) => (line) =>
    readRecord(sink, line.trimEnd().endsWith('}') ? parseLogLine(line) : splitLine(line)),
};
