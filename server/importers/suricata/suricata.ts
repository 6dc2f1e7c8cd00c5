import type { LineImporter } from '#server/importers/importer.ts';
import { readsJsonLog, sampleObjects } from '#server/importers/json-log.ts';
import { requireTime } from '#server/importers/json.ts';
import { asText } from '#server/lib/json.ts';
import { Rejection } from '#server/records/sink.ts';
import { eveEvents } from './events.ts';

export const suricata: LineImporter = {
  name: 'suricata',
  label: 'Suricata EVE log',
  howTo: "Take eve.json from Suricata's log folder, plain or gzipped.",
  source: { name: 'suricata', kind: 'sensor' },
  detect: (head) => sampleObjects(head).some((event) => event.event_type && event.timestamp),

  ...readsJsonLog((sink, head) => {
    const readers = new Map(eveEvents.map((event) => [event.type, event.open(sink, head)]));
    return (event) => {
      const type = asText(event.event_type);
      if (type === null) throw new Rejection('event_type is missing');
      const read = readers.get(type);
      if (read) read(event, requireTime(event.timestamp, 'timestamp'));
      else sink.skip(`Suricata ${type.slice(0, 40)} events are not read`);
    };
  }),
};
