import { readTime, toDay } from '#contract/time.ts';
import type { EntryImporter } from '#server/importers/importer.ts';
import { jsonEntries } from '#server/importers/json-entries.ts';
import { headHasKeys, requireTime } from '#server/importers/json.ts';
import { asObject, asObjects, asText, isObject, type JsonObject } from '#server/lib/json.ts';
import { Rejection } from '#server/records/sink.ts';
import {
  type PublishedProduct,
  toSupportDates,
} from '#server/records/support-dates/support-dates.ts';

function readProduct(entry: JsonObject): PublishedProduct {
  const id = asText(entry.name);
  if (!id) throw new Rejection('the name of the product is missing');
  return {
    id,
    category: asText(entry.category) ?? '',
    cpes: asObjects(entry.identifiers).flatMap((each) => asText(each.id) ?? []),
    releases: asObjects(entry.releases).map(({ name, latest, eolFrom, isEol }) => ({
      branch: asText(name) ?? '',
      latest: asText(asObject(latest).name),
      end: eolFrom ? toDay(requireTime(eolFrom, 'eolFrom')) : isEol === true,
    })),
  };
}

export const endOfLife: EntryImporter = {
  name: 'end-of-life',
  label: 'endoflife.date',
  howTo: 'Download https://endoflife.date/api/v1/products/full.',
  source: { name: 'endoflife-date', kind: 'feed' },
  reads: 'entries',
  detect: (head) =>
    headHasKeys(head, 'schema_version', 'result') && /"(?:releases|isEol)"/.test(head.text),
  entries(file, sink) {
    const published = readTime(/"generated_at"\s*:\s*"([^"]*)"/.exec(file.head.text)?.[1]);
    function read(entry: JsonObject): void {
      // The reply for one product holds an object where the full one has a list.
      const dates = toSupportDates(readProduct(isObject(entry.result) ? entry.result : entry));
      if (dates) sink.reference('support-dates', { ...dates, published });
      else sink.skip('a version does not tell its release');
    }
    const isList = /"result"\s*:\s*\[/.test(file.head.text);
    return jsonEntries(file, sink, read, isList ? ['result'] : []);
  },
};
