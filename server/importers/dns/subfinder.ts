import { observeAnswer } from '#server/importers/dns-answers.ts';
import type { LineImporter } from '#server/importers/importer.ts';
import { parseLogLine, sampleObjects } from '#server/importers/json-log.ts';
import { asText, type JsonObject } from '#server/lib/json.ts';
import { addressKey, nameKey } from '#server/records/keys.ts';
import { addNames } from '#server/records/known-names.ts';
import { Rejection, type Sink } from '#server/records/sink.ts';

const BARE_ADDRESS = 'an address with no name, which you can add under Inventory';

function readResult(sink: Sink, result: JsonObject): void {
  const name = asText(result.host);
  if (name === null) throw new Rejection('host is missing');
  if (!nameKey(name)) throw new Rejection(`"${name.slice(0, 80)}" is not a DNS name`);
  addNames(sink, [name], null);

  const data = asText(result.ip);
  if (data) observeAnswer(sink, { name, type: data.includes(':') ? 'AAAA' : 'A', data }, null);
}

/** Plain output is `host`, `host,ip,source` or `host,[sources]`. Only `--format` can tell it from any list. */
function splitLine(line: string): JsonObject {
  const [host, second = ''] = line.trim().split(',');
  return { host, ip: addressKey(second) ? second : null };
}

function isResult(result: JsonObject): boolean {
  return Boolean(result.host && result.input && (result.source ?? result.sources)) && !result.url;
}

export const subfinder: LineImporter = {
  name: 'subfinder',
  label: 'subfinder results',
  howTo: 'Run `subfinder -d example.com -oJ -o subfinder.jsonl`.',
  source: { name: 'subfinder', kind: 'scan' },
  reads: 'lines',
  detect: (head) => sampleObjects(head).some(isResult),
  openObjects: (sink) => (result) => readResult(sink, result),
  open: (sink) => (line) => {
    if (addressKey(line.trim())) return sink.skip(BARE_ADDRESS);
    readResult(sink, line.includes('{') ? parseLogLine(line) : splitLine(line));
  },
};
