import { placeValue, textOfKey } from '#server/modules/intel/indicators/keys.ts';
import type { IntelView } from '#server/modules/intel/intel-view.ts';
import { popularAmong } from '#server/modules/rankings/rankings.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import { MORE_POPULAR } from '#server/records/innocent/corrections.ts';
import { entriesFor, type Innocence, innocenceOf } from '#server/records/innocent/innocence.ts';
import { builtInTables, type TableName, type Tables } from '#server/records/innocent/tables.ts';
import type { WarningEntryRecord, WarningRole } from '#server/records/intel.ts';

// The built-in tables, with what the tenant's warning lists and rankings add to them.

const ROLES: WarningRole[] = ['popular', 'resolver', 'platform', 'dynamic-dns'];

function tableOf(role: WarningRole | undefined, match: WarningEntryRecord['match']): TableName {
  if (role === 'popular') return 'popular';
  if (role === 'resolver') return 'resolvers';
  return match === 'beneath' ? 'platforms' : 'services';
}

/** Of the imported tables, only these entries are read. Without `entries`, all are. */
async function loadTables(intel: IntelView, entries?: string[]): Promise<Tables[]> {
  const { db, sourceIds } = intel;
  const lists = await db
    .selectFrom('warningLists')
    .select(['id', 'name', 'version', 'role'])
    .where(oneOf('source', sourceIds))
    .where('role', 'in', ROLES)
    .execute();
  const imported = {
    popular: new Set(await popularAmong(db, sourceIds, entries)),
    platforms: new Set<string>(),
    services: new Set<string>(),
    resolvers: new Set<string>(),
  };

  if (lists.length > 0) {
    const roles = new Map(lists.map(({ id, role }) => [id, role]));
    const keys = entries?.map((entry) => placeValue(entry).key);
    const held = db
      .selectFrom('warningEntries')
      .selectAll()
      .where(oneOf('list', [...roles.keys()]));
    for (const row of await (keys ? held.where(oneOf('key', keys)) : held).execute()) {
      imported[tableOf(roles.get(row.list), row.match)].add(textOfKey(row.key));
    }
  }

  // A site that has left the ranking may have a new owner, so a newer edition replaces ours.
  const { tables, ranking } = await builtInTables();
  const isOutdated = lists.some(
    ({ name, version }) => name === ranking.name && version > ranking.version,
  );
  return [isOutdated ? { ...tables, popular: new Set(MORE_POPULAR) } : tables, imported];
}

/** The innocent among these names and addresses, and the tenants of shared platforms. */
export async function findInnocent(
  intel: IntelView,
  hosts: readonly string[],
): Promise<Map<string, Innocence | 'tenant'>> {
  const found = new Map<string, Innocence | 'tenant'>();
  if (hosts.length === 0) return found;
  const all = await loadTables(intel, [...new Set(hosts.flatMap(entriesFor))]);
  for (const host of hosts) {
    const innocence = innocenceOf(host, (table, entry) => all.some((set) => set[table].has(entry)));
    if (innocence) found.set(host, innocence);
  }
  return found;
}

export async function sitesAndResolvers(intel: IntelView) {
  const tables = await loadTables(intel);
  const all = (name: TableName): string[] => [
    ...new Set(tables.flatMap((each) => [...each[name]])),
  ];
  return {
    sites: all('popular'),
    resolvers: all('resolvers'),
    platforms: [...all('platforms'), ...all('services')],
  };
}
