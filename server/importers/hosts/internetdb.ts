import type { EntryImporter } from '#server/importers/importer.ts';
import { jsonEntries } from '#server/importers/json-entries.ts';
import { headHasKeys } from '#server/importers/json.ts';
import { asList, asText, asTexts, type JsonObject } from '#server/lib/json.ts';
import { addNames } from '#server/records/known-names.ts';
import { productOfCpe } from '#server/records/products/products.ts';
import { addService, requireAddress, requirePort } from '#server/records/services.ts';
import type { Sink } from '#server/records/sink.ts';

/** Reads one reply. It holds no time, and does not say which product is on which port. */
export function readInternetDb(sink: Sink, reply: JsonObject, time: number | null): void {
  if (typeof reply.detail === 'string') {
    sink.skip('InternetDB knows nothing of the address');
    return;
  }
  const address = asText(reply.ip) ?? '';
  requireAddress(address);
  const tool = 'internetdb';
  for (const port of asList(reply.ports).map(requirePort)) {
    addService(sink, { address, port, tool }, time);
  }
  const products = asTexts(reply.cpes).flatMap((cpe) => productOfCpe(cpe) ?? []);
  const inferredCves = asTexts(reply.vulns);
  if (products.length > 0 || inferredCves.length > 0) {
    addService(sink, { address, port: null, products, inferredCves, tool }, time);
  }
  addNames(sink, asTexts(reply.hostnames), time);
}

export const internetDb: EntryImporter = {
  name: 'internetdb',
  label: 'Shodan InternetDB',
  howTo: 'Save the reply of https://internetdb.shodan.io/ADDRESS, or several, one a line.',
  source: { name: 'internetdb', kind: 'scan' },
  reads: 'entries',
  detect: (head) => headHasKeys(head, 'ip', 'cpes', 'ports', 'hostnames'),
  entries: (file, sink) => jsonEntries(file, sink, (reply) => readInternetDb(sink, reply, null)),
};
