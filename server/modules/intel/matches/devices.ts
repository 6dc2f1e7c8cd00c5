// Which device each machine of a match was at its own first contact. That is stored with the match,
// so that lists can name and search thousands of machines without reading their leases.
import { sql } from 'kysely';
import { groupBy } from '#server/lib/group-by.ts';
import type { IntelView } from '#server/modules/intel/intel-view.ts';
import { holderAt, loadLeases } from '#server/modules/intel/machines/leases.ts';
import { chunksOf, oneOf } from '#server/platform/db/sql.ts';
import type { Key } from '#server/records/keys.ts';

const ADDRESSES_AT_ONCE = 200;

function matchIds({ services, tenantId }: IntelView) {
  return services.workspace.selectFrom('matches').select('id').where('tenantId', '=', tenantId);
}

/** Marks machines to be named again. A new lease can rename only contacts that came after it. */
export async function forgetDevices(
  intel: IntelView,
  leasedAt: ReadonlyMap<Key, number> | 'all',
): Promise<void> {
  let update = intel.services.workspace
    .updateTable('matchMachines')
    .set({ isNamed: 0 })
    .where('matchId', 'in', matchIds(intel));
  if (leasedAt !== 'all') {
    const since = [...leasedAt.values()].reduce((a, b) => Math.min(a, b));
    update = update.where(oneOf('key', [...leasedAt.keys()])).where('firstSeen', '>=', since);
  }
  await update.execute();
}

export async function nameDevices(intel: IntelView): Promise<void> {
  const db = intel.services.workspace;
  const unnamed = await db
    .selectFrom('matchMachines')
    .select(['matchId', 'address', 'key', 'firstSeen'])
    .where('isNamed', '=', sql.lit(0))
    .where('matchId', 'in', matchIds(intel))
    .execute();

  const byMachine = groupBy(unnamed, ({ key }) => key as Key);
  for (const keys of chunksOf([...byMachine.keys()], ADDRESSES_AT_ONCE)) {
    const leases = await loadLeases(intel, keys);
    const rows = keys.flatMap((key) =>
      (byMachine.get(key) ?? []).map(({ matchId, address, firstSeen }) => {
        const device = holderAt(leases.get(key), firstSeen);
        return [matchId, address, device?.mac, device?.hostName];
      }),
    );
    await sql`
      update matchMachines set mac = value ->> 2, hostName = value ->> 3, isNamed = 1
      from json_each(${JSON.stringify(rows)})
      where matchId = value ->> 0 and address = value ->> 1`.execute(db);
  }
}
