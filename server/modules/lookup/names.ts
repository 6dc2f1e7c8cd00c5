import { refang } from '#contract/values/defang.ts';
import { readName } from '#contract/values/names.ts';
import type { Value } from '#contract/values/values.ts';
import { type Batched, mapBatches } from '#server/platform/batches.ts';
import type { Kind } from '#server/records/fact.ts';
import { beneath, keyText, valueKey } from '#server/records/keys.ts';
import type { Listing, RecordPage, Selection } from '#server/store/sightings/model.ts';
import type { SightingsStore } from '#server/store/sightings/store.ts';
import type { VisibleSources } from '#server/store/sources/sources.ts';

/** Every kind that shows a name to exist. A contact does not: it may have gone unanswered. */
export const NAMING_KINDS: Kind[] = [
  'dns',
  'name',
  'certificate',
  'component',
  'tracker',
  'cookie',
  'pair',
];

/** Clients ask for subdomains with or without a leading wildcard. */
export function withoutWildcard(name: Value): Value {
  return { type: 'domain', text: name.text.replace(/^\*\./, '') };
}

function namesBeneath(sources: VisibleSources, parent: Value): Selection {
  const keys = beneath(valueKey(withoutWildcard(parent)));
  return { sources: sources.ids, kinds: NAMING_KINDS, side: 'either', keys };
}

/** A record a name, with the name as its subject. */
export function listSubdomains(
  store: SightingsStore,
  sources: VisibleSources,
  parent: Value,
  listing: Listing,
): Promise<RecordPage> {
  return store.list(namesBeneath(sources, parent), { ...listing, distinct: 'subject' });
}

/** What stands before the parent in each of its subdomains. */
export async function subdomainLabels(
  store: SightingsStore,
  sources: VisibleSources,
  parent: Value,
): Promise<Batched<string>> {
  const { records } = await store.stream(namesBeneath(sources, parent), {
    distinct: 'subject',
    sort: 'subject',
    order: 'asc',
  });
  const ending = withoutWildcard(parent).text.length + 1;
  return mapBatches(records, (batch) =>
    batch.map(({ subject }) => keyText(subject).slice(0, -ending)),
  );
}

/** A record a name that contains the keyword, with the name as its subject. */
export async function searchNames(
  store: SightingsStore,
  sources: VisibleSources,
  keyword: string,
  listing: Listing,
): Promise<RecordPage & { partial: boolean }> {
  const plain = refang(keyword);
  // A whole international label is stored as punycode.
  const { keys, partial } = await store.findTerms('name', readName(plain) ?? plain);
  const page = await store.list(
    { sources: sources.ids, kinds: ['dns', 'name'], side: 'either', keys },
    { ...listing, distinct: 'subject' },
  );
  return { ...page, partial };
}
