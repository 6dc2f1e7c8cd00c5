import { sql, type SqlBool } from 'kysely';
import type { Output } from '#contract/routes.ts';
import { DAY_MS, dayNumber, earliest, toIsoTime } from '#contract/time.ts';
import { readValue } from '#contract/values/values.ts';
import { groupBy } from '#server/lib/group-by.ts';
import { keysOfHost } from '#server/modules/intel/events/selection.ts';
import type { IntelView } from '#server/modules/intel/intel-view.ts';
import { ownSensors } from '#server/modules/intel/matches/sensors.ts';
import { loadVerdicts } from '#server/modules/intel/reputation/verdict.ts';
import { findInnocent } from '#server/modules/intel/standing/innocent-hosts.ts';
import { readCurrentByKey, registeredSince } from '#server/modules/whois/read.ts';
import { chunksOf, oneOf } from '#server/platform/db/sql.ts';
import { pageInMemory } from '#server/platform/http/paging.ts';
import { isoOrNull } from '#server/platform/http/wire.ts';
import type { Parsed } from '#server/platform/module.ts';
import { nextTurn } from '#server/platform/pool/turns.ts';
import { type Key, keyText, valueKey } from '#server/records/keys.ts';
import { isSummarising } from './follower.ts';
import { sensorMachines } from './machines.ts';
import { MOST_MACHINES_KEPT } from './summary.ts';

const PERIOD_DAYS = { today: 1, week: 7 };
/** With less than a week before it, every site that is used weekly would look new. */
const ENOUGH_DAYS = 7;
const MOST_MACHINES_COUNTED = 100_000;
const DOMAINS_A_TURN = 2000;

interface Found {
  domain: string;
  firstSeen: number;
  machines: Key[];
  machineCount: number;
}

/** The domains that some sensor first saw in the period, and none saw before it. */
async function firstSeenWithin(intel: IntelView, start: number, end: number): Promise<Found[]> {
  const sources = ownSensors(intel).ids;
  const rows = await intel.db
    .selectFrom('sensorDomains')
    .select(['domain', 'firstSeen', 'machines'])
    .where(oneOf('source', sources))
    .where('firstSeen', '>=', start)
    .where('firstSeen', '<=', end)
    .where(
      sql<SqlBool>`not exists (
        select 1 from sensorDomains as other
        where ${oneOf('other.source', sources)} and other.domain = sensorDomains.domain
          and +other.firstSeen < ${start})`,
    )
    .orderBy('firstSeen')
    .execute();

  return [...groupBy(rows, ({ domain }) => domain)].map(([domain, bySensor]) => {
    const machines = [...new Set(bySensor.flatMap((row) => row.machines.split(' ')))] as Key[];
    return { domain, firstSeen: bySensor[0].firstSeen, machines, machineCount: machines.length };
  });
}

async function withoutPopular(intel: IntelView, found: readonly Found[]): Promise<Found[]> {
  const unusual: Found[] = [];
  for (const some of chunksOf(found, DOMAINS_A_TURN)) {
    await nextTurn();
    const domains = some.map(({ domain }) => domain);
    const innocent = await findInnocent(intel, domains);
    unusual.push(...some.filter(({ domain }) => (innocent.get(domain) ?? 'tenant') === 'tenant'));
  }
  return unusual;
}

async function describeDomains(intel: IntelView, found: readonly Found[]) {
  const { sightings } = intel.services;
  const values = new Map(found.map(({ domain }) => [domain, readValue(domain)]));
  const readable = [...values.values()].filter((value) => value !== null);
  const verdictOf = await loadVerdicts(intel, readable);
  const view = { sightings, sources: intel.sourceIds };
  const registrations = await readCurrentByKey(view, readable.map(valueKey));

  const described = [];
  for (const { domain, firstSeen, machines } of found) {
    const value = values.get(domain);
    const since = value && registeredSince(registrations.get(valueKey(value)));
    const all = value &&
      machines.length >= MOST_MACHINES_KEPT && {
        sources: ownSensors(intel).ids,
        kinds: ['contact' as const],
        side: 'value' as const,
        keys: keysOfHost(value),
      };
    const counted = all
      ? await sightings.distinct(all, 'subject', MOST_MACHINES_COUNTED)
      : machines;
    const { verdict, score } = verdictOf(domain);
    described.push({
      domain,
      firstSeen: toIsoTime(firstSeen),
      machineCount: counted.length,
      machines: counted.toSorted().slice(0, MOST_MACHINES_KEPT).map(keyText),
      registered: isoOrNull(since?.time),
      verdict,
      score,
    });
  }
  return described;
}

/** Only logs that name hosts are history: a year of connections says nothing of domains. */
async function historyStart(intel: IntelView): Promise<number | null> {
  const times = [];
  for (const source of ownSensors(intel).ids) {
    const { first } = await intel.db
      .selectFrom('sensorDomains')
      .select(({ fn }) => fn.min<number | null>('firstSeen').as('first'))
      .where('source', '=', source)
      .executeTakeFirstOrThrow();
    times.push(first);
  }
  return earliest(times);
}

/** One stray old line is one day of history. Days from before events were kept are taken on trust. */
async function countLoggedDays(intel: IntelView, since: number, until: number): Promise<number> {
  const [first, end] = [dayNumber(since), dayNumber(until)];
  const covered = await intel.services.sightings.events.coverage({
    sources: ownSensors(intel).ids,
  });
  const withNames = covered
    .filter(({ day, fields }) => day >= first && day < end && fields.includes('name'))
    .map(({ day }) => day);
  const beforeEvents = Math.min(covered[0]?.day ?? end, end) - first;
  return new Set(withNames).size + Math.max(0, beforeEvents);
}

export async function listNewDomains(
  intel: IntelView,
  input: Parsed<'GET /api/v1/new-domains'>,
): Promise<Output<'GET /api/v1/new-domains'>> {
  const after = (dayNumber(input.end ?? Date.now()) + 1) * DAY_MS;
  const start = after - PERIOD_DAYS[input.period] * DAY_MS;

  const found = await firstSeenWithin(intel, start, after - 1);
  const unusual = await withoutPopular(intel, found);
  const { total, results } = pageInMemory(unusual, input, ({ domain }) => [domain]);

  const since = await historyStart(intel);
  const historyDays = await countLoggedDays(intel, since ?? start, start);
  const { last } = await sensorMachines(intel)
    .select(({ fn }) => fn.max<number | null>('lastSeen').as('last'))
    .executeTakeFirstOrThrow();
  return {
    total,
    results: await describeDomains(intel, results),
    start: toIsoTime(start),
    end: toIsoTime(after - 1),
    popular: found.length - unusual.length,
    historyDays,
    enoughHistory: historyDays >= ENOUGH_DAYS,
    lastSeen: isoOrNull(since === null ? null : last),
    pending: await isSummarising(intel.db, ownSensors(intel).ids),
  };
}
