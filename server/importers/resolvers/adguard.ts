import { type Answer, decode } from 'dns-packet';
import type { DnsAnswer } from '#server/importers/dns-answers.ts';
import type { LineImporter } from '#server/importers/importer.ts';
import { readsJsonLog, sampleObjects } from '#server/importers/json-log.ts';
import { requireTime } from '#server/importers/json.ts';
import { asNumber, asObject, asText } from '#server/lib/json.ts';
import { Rejection, type Sink } from '#server/records/sink.ts';
import { addLookup } from './lookups.ts';

/** Safe search counts as filtered, but sends the machine on to the search engine. */
const SAFE_SEARCH = 7;

function dataOf(record: Answer): string | undefined {
  if (record.type === 'MX') return record.data.exchange;
  if (record.type === 'SRV') return record.data.target;
  if (record.type === 'TXT') return [record.data].flat().join('');
  return 'data' in record && typeof record.data === 'string' ? record.data : undefined;
}

/** `Answer` is the whole DNS message, in base64. */
function readAnswers(sink: Sink, message: string | null): DnsAnswer[] {
  if (!message) return [];
  try {
    return (decode(Buffer.from(message, 'base64')).answers ?? []).flatMap((record) => {
      const data = dataOf(record);
      return data ? [{ name: record.name, type: record.type, data }] : [];
    });
  } catch {
    sink.skip('answers that are no DNS message');
    return [];
  }
}

export const adGuard: LineImporter = {
  name: 'adguard',
  label: 'AdGuard Home query log',
  howTo: 'Take querylog.json and querylog.json.1 from AdGuard Home’s data folder.',
  source: { name: 'adguard', kind: 'sensor' },
  detect: (head) => sampleObjects(head).some((entry) => entry.QH && entry.T),

  ...readsJsonLog((sink) => (entry) => {
    const [client, name] = [asText(entry.IP), asText(entry.QH)];
    if (!client || !name) throw new Rejection(`${client ? 'QH' : 'IP'} is missing`);
    const result = asObject(entry.Result);
    addLookup(sink, 'query', {
      time: requireTime(entry.T, 'T'),
      client,
      name,
      answers: readAnswers(sink, asText(entry.Answer)),
      blocked: result.IsFiltered === true && asNumber(result.Reason) !== SAFE_SEARCH,
    });
  }),
};
