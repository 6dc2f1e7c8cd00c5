import type { LineImporter } from '#server/importers/importer.ts';
import { readsJsonLog, sampleObjects } from '#server/importers/json-log.ts';
import { requireTime } from '#server/importers/json.ts';
import { asObjects, asText } from '#server/lib/json.ts';
import { Rejection } from '#server/records/sink.ts';
import { addLookup } from './lookups.ts';

export const route53: LineImporter = {
  name: 'route53',
  label: 'Route 53 Resolver query log',
  howTo: 'Send Resolver query logging to S3, and take the .log.gz files.',
  source: { name: 'route53', kind: 'sensor' },
  detect: (head) => sampleObjects(head).some((entry) => entry.query_timestamp && entry.srcaddr),

  ...readsJsonLog((sink) => (entry) => {
    const [client, name] = [asText(entry.srcaddr), asText(entry.query_name)];
    if (!client || !name) throw new Rejection(`${client ? 'query_name' : 'srcaddr'} is missing`);

    // Records do not give their own names. As with Zeek, they go under the one that was asked for.
    const answers = asObjects(entry.answers).map((record) => ({
      name,
      type: asText(record.Type) ?? '',
      data: asText(record.Rdata) ?? '',
    }));
    const time = requireTime(entry.query_timestamp, 'query_timestamp');
    const blocked = entry.firewall_rule_action === 'BLOCK';
    addLookup(sink, 'query', { time, client, name, answers, blocked });
  }),
};
