import { observeAnswer } from '#server/importers/dns-answers.ts';
import type { LineImporter } from '#server/importers/importer.ts';
import { readsJsonLog, sampleObjects } from '#server/importers/json-log.ts';
import { requireTime } from '#server/importers/json.ts';
import {
  asList,
  asObject,
  asObjects,
  asText,
  asTexts,
  isObject,
  type JsonObject,
} from '#server/lib/json.ts';
import { addressKey, keyText } from '#server/records/keys.ts';
import { Rejection, type Sink } from '#server/records/sink.ts';

const LISTED_TYPES = ['a', 'aaaa', 'cname', 'mx', 'ns', 'ptr', 'srv', 'txt', 'caa'];
const ZONE_FILE_LINE = /^(\S+)\s+\d+\s+IN\s+(\S+)\s+(.*)$/s;

/** In a reverse lookup, `host` is the address and not the name that was asked for. */
function queriedName(host: string): string {
  const key = addressKey(host);
  if (!key) return host;
  if (key.startsWith('4')) return `${keyText(key).split('.').reverse().join('.')}.in-addr.arpa`;
  return `${key.slice(1).split('').reverse().join('.')}.ip6.arpa`;
}

/** Newer releases give every record under its own name in `all`. Returns whether there were any. */
function readWholeRecords(sink: Sink, result: JsonObject, time: number | null): boolean {
  const transferred = asObjects(asObject(result.axfr).chain);
  // One run asks several questions, and each reply repeats the CNAME chain.
  const lines = new Set(
    [result, ...transferred]
      .flatMap(({ all }) => asTexts(all))
      .map((line) => line.replace(/\s\d+\s/, ' 0 ')),
  );
  const records = [...lines]
    .map((line) => ZONE_FILE_LINE.exec(line))
    .filter((record) => record !== null);
  for (const [, name = '', type = '', data = ''] of records) {
    observeAnswer(sink, { name, type, data }, time);
  }
  return records.length > 0;
}

function readResult(sink: Sink, result: JsonObject): void {
  const host = asText(result.host);
  if (host === null) throw new Rejection('host is missing');
  // Go writes a time that was never set as the year 1.
  const hasTime = asText(result.timestamp)?.startsWith('0001-') === false;
  const time = hasTime ? requireTime(result.timestamp, 'timestamp') : null;
  if (readWholeRecords(sink, result, time)) return;

  const name = queriedName(host);
  const answers = LISTED_TYPES.flatMap((type) =>
    [...new Set(asTexts(result[type]))].map((data) => ({ name, type, data })),
  );
  // An SOA record is that of the enclosing zone, which older releases do not name.
  for (const soa of asList(result.soa).filter(isObject)) {
    answers.push({ name: asText(soa.name) ?? '', type: 'soa', data: asText(soa.ns) ?? '' });
  }
  for (const answer of answers) observeAnswer(sink, answer, time);
  if (answers.length === 0) sink.skip('name with no answer');
}

/** httpx also writes `host`, `a` and `status_code`, but its status is a number. */
function isResult(result: JsonObject): boolean {
  const hasDnsStatus = typeof result.status_code === 'string' || Array.isArray(result.resolver);
  return typeof result.host === 'string' && hasDnsStatus && result.url === undefined;
}

export const dnsx: LineImporter = {
  name: 'dnsx',
  label: 'dnsx results',
  howTo: 'Run `dnsx -l names.txt -recon -json -o dnsx.jsonl`.',
  source: { name: 'dnsx', kind: 'scan' },
  detect: (head) => sampleObjects(head).some(isResult),
  ...readsJsonLog((sink) => (result) => readResult(sink, result)),
};
