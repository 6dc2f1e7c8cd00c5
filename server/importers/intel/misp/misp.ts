import type { Entry, EntryImporter } from '#server/importers/importer.ts';
import { reportOfCopy } from '#server/importers/intel/describe/from-path.ts';
import { readJsonDocument } from '#server/importers/intel/json-document.ts';
import { jsonEntries } from '#server/importers/json-entries.ts';
import { headHasKeys, headObjects } from '#server/importers/json.ts';
import { asObject, asText, type JsonObject } from '#server/lib/json.ts';
import { Rejection } from '#server/records/sink.ts';
import { eventEntries } from './misp-event.ts';

const MANIFEST = /^\s*\{\s*"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"\s*:\s*\{/i;

function unwrap(object: JsonObject): JsonObject {
  const event = asObject(object.Event ?? object);
  if (event.info === undefined && event.uuid === undefined) throw new Rejection('not a MISP event');
  return event;
}

export const mispEvent: EntryImporter = {
  name: 'misp',
  label: 'MISP events',
  howTo: 'Download an event or a search as MISP JSON, or import the folder of a MISP feed.',
  source: { name: 'misp', kind: 'feed' },
  reads: 'entries',
  detect: (head) =>
    headHasKeys(head, 'Event', 'info') ||
    headHasKeys(head, 'Event', 'Attribute') ||
    headHasKeys(head, 'info', 'Attribute'),

  async *entries(file, sink): AsyncIterable<Entry> {
    const isSearch = /^\s*\{\s*"response"\s*:\s*\[/.test(file.head.text);
    const isSeveral = /^\s*\[/.test(file.head.text) || headObjects(file.head).length > 1;
    if (!isSearch && !isSeveral) {
      const document = await readJsonDocument(file);
      yield* eventEntries(
        asObject(document.Event ?? document),
        'event 1',
        sink,
        reportOfCopy(file),
      );
      return;
    }

    let event: JsonObject = {};
    let number = 0;
    const take = (object: JsonObject): void => void (event = unwrap(object));
    for await (const whole of jsonEntries(file, sink, take, isSearch ? ['response'] : [])) {
      const position = `event ${++number}`;
      try {
        whole.read();
      } catch {
        // Reading it again gives the pipeline the same rejection.
        yield { position, read: whole.read };
        continue;
      }
      // A search may hold one report. If it holds more, they are no copies of each other.
      yield* eventEntries(event, position, sink, number === 1 ? reportOfCopy(file) : null);
    }
  },
};

export const mispManifest: EntryImporter = {
  name: 'misp-manifest',
  label: 'MISP feed manifest',
  howTo: 'It is the manifest.json of a feed; import the whole folder.',
  source: { name: 'misp', kind: 'feed' },
  reads: 'entries',
  detect: (head) => MANIFEST.test(head.text) && headHasKeys(head, 'info', 'timestamp'),

  async *entries(file, sink) {
    sink.warn('A manifest only lists a feed’s events. Import their files too.');
    for (const [uuid, event] of Object.entries(await readJsonDocument(file))) {
      const title = asText(asObject(event).info) ?? 'Untitled event';
      const guid = uuid.toLowerCase();
      // Any version of the event itself replaces this.
      const listing = { guid, version: -1, kind: 'announced', title, published: null } as const;
      yield { position: `event ${uuid}`, read: () => sink.reference('article', listing) };
    }
  },
};
