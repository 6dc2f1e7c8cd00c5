import { sql } from 'kysely';
import type { Value } from '#contract/values/values.ts';
import { deleteInSteps } from '#server/platform/db/delete-in-steps.ts';
import type { Module, ValueFacts } from '#server/platform/module.ts';
import { visibleSources } from '#server/store/sources/sources.ts';
import { networksOf, writeRanges } from './ranges.ts';
import { networksMigration } from './tables.ts';

function endsOf(value: Value): string[] {
  if (value.type === 'cidr') return [value.first, value.last];
  return value.type === 'ip' ? [value.text] : [];
}

export const networksModule: Module = {
  migrations: [networksMigration],
  referenceWriters: { 'as-range': writeRanges },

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
    await deleteInSteps(reference, 'asRanges', sql`source = ${id}`);
  },
};
