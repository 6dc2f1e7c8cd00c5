import type { Output } from '#contract/routes.ts';
import { DAY_MS, dayNumber, earliest, latest, toDay, toIsoTime } from '#contract/time.ts';
import { groupBy } from '#server/lib/group-by.ts';
import type { IntelView } from '#server/modules/intel/intel-view.ts';
import { describeSensors, ownSensors } from '#server/modules/intel/matches/sensors.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import { pageInMemory } from '#server/platform/http/paging.ts';
import { isoOrNull } from '#server/platform/http/wire.ts';
import type { Parsed } from '#server/platform/module.ts';
import { OWN_KINDS } from '#server/records/fact.ts';
import { type Key, keyText, valueKey } from '#server/records/keys.ts';
import { isSummarising } from './follower.ts';
import { holderAt, loadLeases } from './leases.ts';
import { loadLabels } from './names.ts';

const OVERVIEW_DAYS = 30;

type Period = Record<'firstSeen' | 'lastSeen', number | null>;

function periodOf(seen: readonly Period[]): Period {
  return {
    firstSeen: earliest(seen.map(({ firstSeen }) => firstSeen)),
    lastSeen: latest(seen.map(({ lastSeen }) => lastSeen)),
  };
}

const toWirePeriod = ({ firstSeen, lastSeen }: Period) => ({
  firstSeen: isoOrNull(firstSeen),
  lastSeen: isoOrNull(lastSeen),
});

export function sensorMachines(intel: IntelView) {
  return intel.db.selectFrom('sensorMachines').where(oneOf('source', ownSensors(intel).ids));
}

export async function listMachines(
  intel: IntelView,
  listing: Parsed<'GET /api/v1/machines'>,
): Promise<Output<'GET /api/v1/machines'>> {
  const rows = await sensorMachines(intel).selectAll().orderBy('leasedAt', 'desc').execute();
  const named = await loadLabels(intel);

  const machines = [...groupBy(rows, ({ key }) => key)].map(([key, bySensor]) => {
    const { mac } = bySensor[0];
    const device = bySensor.find((each) => each.mac === mac && each.hostName) ?? bySensor[0];
    return { ...named(keyText(key), device), ...periodOf(bySensor) };
  });
  const { total, results } = pageInMemory(machines, listing, (machine) => [
    machine.address,
    machine.hostName,
    machine.mac,
    machine.label,
    machine.owner,
  ]);
  return {
    total,
    results: results.map((machine) => ({ ...machine, ...toWirePeriod(machine) })),
    pending: await isSummarising(intel.db, ownSensors(intel).ids),
  };
}

/** From the sightings themselves, so that it is right as soon as an import has ended. */
export async function periodOfMachine(intel: IntelView, key: Key): Promise<Period> {
  const periods = await intel.services.sightings.periods({
    sources: ownSensors(intel).ids,
    kinds: OWN_KINDS,
    side: 'subject',
    keys: [key],
  });
  return periodOf(periods);
}

export async function readMachine(
  intel: IntelView,
  { address, at }: Parsed<'GET /api/v1/machines/:address'>,
): Promise<Output<'GET /api/v1/machines/:address'>> {
  const key = valueKey(address);
  const leases = (await loadLeases(intel, [key])).get(key) ?? [];
  const named = await loadLabels(intel);
  return {
    ...named(address.text, holderAt(leases, at)),
    ...toWirePeriod(await periodOfMachine(intel, key)),
    leases: leases.map((lease, index) => ({
      ...lease,
      firstSeen: toIsoTime(lease.firstSeen),
      lastSeen: toIsoTime(lease.lastSeen),
      until: isoOrNull(leases[index + 1]?.firstSeen),
    })),
    sensors: await describeSensors(intel),
  };
}

export async function readNetwork(intel: IntelView): Promise<Output<'GET /api/v1/network'>> {
  const coverage = await intel.services.sightings.events.coverage({
    sources: ownSensors(intel).ids,
  });
  const last = coverage.at(-1);
  if (!last) return { machines: 0, days: [] };

  const firstDay = dayNumber(last.lastSeen) - OVERVIEW_DAYS + 1;
  const byDay = groupBy(coverage, ({ day }) => day);
  const days = Array.from({ length: OVERVIEW_DAYS }, (_, index) => ({
    day: toDay((firstDay + index) * DAY_MS),
    events: byDay.get(firstDay + index)?.reduce((sum, { count }) => sum + count, 0) ?? 0,
  }));
  const { machines } = await sensorMachines(intel)
    .select(({ fn }) => fn.count<number>('key').distinct().as('machines'))
    .where('lastSeen', '>=', firstDay * DAY_MS)
    .executeTakeFirstOrThrow();
  return { machines, days };
}
