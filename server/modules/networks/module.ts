import type { AnnouncedRange } from '#contract/routes/lookup/networks.ts';
import { MOST_SHARERS } from '#contract/terms/pivots.ts';
import type { Value } from '#contract/values/values.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import { pageInMemory } from '#server/platform/http/paging.ts';
import type { Module, ValueFacts } from '#server/platform/module.ts';
import { keyText } from '#server/records/keys.ts';
import { visibleSources } from '#server/store/sources/sources.ts';
import { blocksOf } from './blocks.ts';
import { networksOf, writeRanges } from './ranges.ts';
import { networksMigration } from './tables.ts';

function endsOf(value: Value): string[] {
  if (value.type === 'cidr') return [value.first, value.last];
  return value.type === 'ip' ? [value.text] : [];
}

export const networksModule: Module = {
  movable: true,
  migrations: [networksMigration],
  referenceWriters: { 'as-range': writeRanges },

  handlers: {
    async 'GET /api/v1/networks'({ services, caller, input }) {
      const { ids: sources } = await visibleSources(services.workspace, caller.tenantId);
      const ranges = await services.reference
        .selectFrom('asRanges')
        .select(['first', 'last', 'name', 'country'])
        .where('asn', '=', Number(input.query.text.slice('AS'.length)))
        .where(oneOf('source', sources))
        .groupBy(['first', 'last'])
        .orderBy('first')
        .execute();
      // Keys are hexadecimal, which the collator would misread, so they sort by their place.
      const placed = ranges.map((range, first) => ({ range, first, country: range.country }));
      const { total, results } = pageInMemory(placed, input, ({ range }) => [
        keyText(range.first),
        range.country,
      ]);

      const shown: AnnouncedRange[] = [];
      for (const { range, country } of results) {
        const keys = { from: range.first, to: range.last };
        const answers = { sources, kinds: ['dns'], side: 'value', keys } as const;
        shown.push({
          first: keyText(range.first),
          last: keyText(range.last),
          blocks: blocksOf(keys).map(({ cidr }) => cidr),
          country,
          names: (await services.sightings.distinct(answers, 'subject', MOST_SHARERS)).length,
        });
      }
      return { total, results: shown, name: ranges[0]?.name ?? null };
    },
  },

  async describeValues({ workspace, reference }, tenantId, values) {
    const { ids } = await visibleSources(workspace, tenantId);
    const networks = await networksOf(reference, ids, values.flatMap(endsOf));

    const described = new Map<string, ValueFacts>();
    for (const value of values) {
      const ends = endsOf(value).map((address) => networks.get(address));
      if (ends.length === 0) continue;
      // A block that spans several networks is in none of them.
      const network = ends[0]?.cidr === ends.at(-1)?.cidr ? ends[0] : undefined;
      described.set(value.text, {
        network: network?.cidr ?? null,
        autonomousSystemNumber: network?.asn ?? null,
        autonomousSystemName: network?.name ?? null,
        country: network?.country ?? null,
        latitude: null,
        longitude: null,
      });
    }
    return described;
  },

  async dropSource({ reference }, { id }) {
    await reference.deleteFrom('asRanges').where('source', '=', id).execute();
  },
};
