import { setImmediate as letOthersIn } from 'node:timers/promises';
import type { KnownValue } from '#contract/routes/lookup/pivots.ts';
import { hostOrSelf, type Value } from '#contract/values/values.ts';
import { enrichAll } from '#server/modules/lookup/enrichment.ts';
import { networksOf } from '#server/modules/networks/ranges.ts';
import { chunksOf } from '#server/platform/db/sql.ts';
import { isoOrNull } from '#server/platform/http/wire.ts';
import type { Services } from '#server/platform/services.ts';
import type { Kind } from '#server/records/fact.ts';
import { type Key, keyText, valueKey, within } from '#server/records/keys.ts';
import type { RecordPage, Selection } from '#server/store/sightings/model.ts';
import { listRows } from '#server/store/sightings/records.ts';
import { visibleSources } from '#server/store/sources/sources.ts';
import type { View } from '#server/store/sources/view.ts';

const KEYS_A_QUERY = 50;
const NEWEST = { size: 1 };
const ADDRESS_TYPES = ['A', 'AAAA'];
const OTHER_EVIDENCE: Kind[] = ['name', 'service', 'certificate', 'component', 'tracker', 'pair'];

type Question = Omit<Selection, 'keys' | 'sources'> & { side: 'subject' | 'value' };

/** The newest record of each key, with the totals. Most keys have few rows, and share a query. */
async function newestOfEach(
  { sightings, sources }: View,
  question: Question,
  allKeys: readonly Key[],
): Promise<Map<Key, RecordPage>> {
  const pages = new Map<Key, RecordPage>();
  for (const keys of chunksOf(allKeys, KEYS_A_QUERY)) {
    const rows = await sightings.fewRows({ ...question, sources, keys });
    for (const key of keys) {
      const selection = { ...question, sources, keys: [key] };
      const own = rows?.filter((row) => row[question.side] === key);
      pages.set(
        key,
        own ? listRows(own, selection, NEWEST) : await sightings.list(selection, NEWEST),
      );
    }
    await letOthersIn();
  }
  return pages;
}

/** When each value was seen and where it is, with what has been said of it. In the same order. */
export async function lookUpAll(
  services: Services,
  tenantId: number,
  values: readonly Value[],
): Promise<KnownValue[]> {
  const { sightings, workspace, reference } = services;
  const { ids: sources } = await visibleSources(workspace, tenantId);
  const view = { sightings, sources };
  const keysOf = (type: Value['type']): Key[] =>
    values.map(hostOrSelf).flatMap((host) => (host.type === type ? valueKey(host) : []));
  const [names, addresses] = [keysOf('domain'), keysOf('ip')];

  const resolving = { kinds: ['dns'], attributes: ADDRESS_TYPES } as const;
  const resolutions = new Map([
    ...(await newestOfEach(view, { ...resolving, side: 'subject' }, names)),
    ...(await newestOfEach(view, { ...resolving, side: 'value' }, addresses)),
  ]);
  for (const block of values.filter((value) => value.type === 'cidr')) {
    const selection = { ...resolving, sources, side: 'value', keys: within(block) } as const;
    resolutions.set(valueKey(block), await sightings.list(selection, NEWEST));
  }
  const evidence = new Map([
    ...(await newestOfEach(view, { kinds: ['dns', ...OTHER_EVIDENCE], side: 'subject' }, [
      ...names,
      ...addresses,
    ])),
    ...(await newestOfEach(view, { kinds: ['certificate'], side: 'value' }, keysOf('hash'))),
  ]);

  function addressOf(host: Value): string | null {
    if (host.type === 'ip') return host.text;
    const newest = host.type === 'domain' && resolutions.get(valueKey(host))?.records[0];
    return newest ? keyText(newest.value) : null;
  }
  const located = values.flatMap((value) => addressOf(hostOrSelf(value)) ?? []);
  const networks = await networksOf(reference, sources, located);
  const enriched = await enrichAll(services, tenantId, values);

  return values.map((value, index) => {
    const host = hostOrSelf(value);
    const pages = [resolutions.get(valueKey(host)), evidence.get(valueKey(host))];
    const times = pages
      .flatMap((page) => [page?.firstSeen ?? [], page?.lastSeen ?? []].flat())
      .sort((a, b) => a - b);
    const address = addressOf(host);
    const { classification = '', tags = [], system_tags: systemTags = [] } = enriched[index] ?? {};
    return {
      value: value.text,
      type: value.type,
      firstSeen: isoOrNull(times[0]),
      lastSeen: isoOrNull(times.at(-1)),
      resolutions: pages[0]?.total ?? 0,
      address,
      network: networks.get(address ?? '') ?? null,
      classification,
      tags,
      systemTags,
    };
  });
}
