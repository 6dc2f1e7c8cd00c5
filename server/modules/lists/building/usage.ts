// Finds the reported values that the network was using widely, and long before they were reported.
import { INBOUND_WAYS } from '#contract/terms/intel.ts';
import { DAY_MS, dayNumber, toDay } from '#contract/time.ts';
import { readValue } from '#contract/values/values.ts';
import { rangeOfKey } from '#server/modules/intel/indicators/keys.ts';
import type { IntelView } from '#server/modules/intel/intel-view.ts';
import { widelyMatchedHashes } from '#server/modules/intel/matches/machines.ts';
import { EventSearch } from '#server/modules/lookup/event-values.ts';
import { sensorsOf } from '#server/modules/lookup/log-coverage.ts';
import type { EventSelection } from '#server/store/events/model.ts';
import type { Row } from '#server/store/sightings/model.ts';
import type { Hold } from './guards.ts';
import type { Supported } from './support.ts';

export const FEWEST_MACHINES = 10;
const FEWEST_DAYS = 14;
const LEAD_MS = 30 * DAY_MS;

/** A scanner that knocks on every machine is not in use. */
const OUTBOUND = {
  kinds: ['contact', 'dns'],
  side: 'value',
  exceptAttributes: INBOUND_WAYS,
} as const;

class Usage {
  readonly machines = new Set<string>();
  readonly days = new Set<number>();
  since = Infinity;

  constructor(private readonly reportedAt: number) {}

  addTime(time: number): void {
    this.days.add(dayNumber(time));
    this.since = Math.min(this.since, time);
  }

  addDays({ firstSeen, days }: Row): void {
    const monthStart = dayNumber(firstSeen) - new Date(firstSeen).getUTCDate() + 1;
    for (let day = 0; day < 31; day++) if (days & (1 << day)) this.days.add(monthStart + day);
    this.since = Math.min(this.since, firstSeen);
  }

  get isLong(): boolean {
    return this.days.size >= FEWEST_DAYS && this.since <= this.reportedAt - LEAD_MS;
  }

  get isWide(): boolean {
    return this.isLong && this.machines.size >= FEWEST_MACHINES;
  }
}

async function addEvents(intel: IntelView, usage: Usage, selection: EventSelection): Promise<void> {
  const fields = ['machine', 'time', 'way', 'inbound'] as const;
  for await (const events of intel.services.sightings.events.scan(selection, fields)) {
    for (const { machine, time } of events.filter(
      ({ way, inbound }) => !inbound || way === 'file',
    )) {
      usage.machines.add(machine);
      usage.addTime(time);
    }
  }
}

async function usageOf(intel: IntelView, sources: number[], entry: Supported): Promise<Usage> {
  const hosts = rangeOfKey(entry.key);
  const usage = new Usage(entry.firstReportedAt);
  const kinds = entry.type === 'ip' ? OUTBOUND.kinds : (['contact'] as const);
  let isAnswered = false;
  for await (const rows of intel.services.sightings.scan({
    ...OUTBOUND,
    kinds,
    sources,
    keys: hosts,
  })) {
    for (const row of rows) {
      usage.addDays(row);
      if (row.kind === 'contact') usage.machines.add(row.subject);
      else isAnswered = true;
    }
  }

  // Only events say who was given an address in an answer, and who asked for one page.
  if (isAnswered && usage.isLong && !usage.isWide) {
    await addEvents(intel, usage, { sources, hosts, ways: ['answer'] });
  }
  const page =
    entry.type === 'url' && !entry.value.match(/^[^/]+\/\/[^/]+\/?$/) && readValue(entry.value);
  if (!page || !usage.isWide) return usage;

  const search = new EventSearch([page]);
  const queryHash = search.queryTest();
  const ofPage = new Usage(entry.firstReportedAt);
  const allOf = { url: () => false, ...search.tests, ...(queryHash && { queryHash }) };
  await addEvents(intel, ofPage, { sources, hosts, allOf });
  return ofPage;
}

async function usageOfHash(intel: IntelView, sources: number[], entry: Supported): Promise<Usage> {
  const usage = new Usage(entry.firstReportedAt);
  const hash = readValue(entry.value);
  if (hash?.type !== 'hash') return usage;

  // No index leads to a hash, so later events are read only if the early ones hold it.
  const selection = { sources, anyOf: new EventSearch([hash]).tests };
  const end = entry.firstReportedAt - LEAD_MS;
  await addEvents(intel, usage, { ...selection, end });
  if (usage.days.size > 0) await addEvents(intel, usage, { ...selection, start: end });
  return usage;
}

export async function findWidelyUsed(
  intel: IntelView,
  entries: readonly Supported[],
): Promise<Map<string, Hold>> {
  const { services, tenantId } = intel;
  const sources = sensorsOf(intel.sources, tenantId).ids;
  const holds = new Map<string, Hold>();
  if (sources.length === 0) return holds;

  function note(entry: Supported, { isWide, machines, days, since }: Usage): void {
    if (!isWide) return;
    const used = `${machines.size} machines used it on ${days.size} days since ${toDay(since)}`;
    const holdDetail = `${used}; it was reported on ${toDay(entry.firstReportedAt)}`;
    holds.set(entry.value, { hold: 'widely-used', holdDetail });
  }

  const hosts = entries.filter(({ type }) => ['domain', 'ip', 'url'].includes(type));
  const ranges = hosts.map(({ key }) => rangeOfKey(key));
  for (const index of await services.sightings.occupied({ ...OUTBOUND, sources }, ranges)) {
    const entry = hosts[index] as Supported;
    note(entry, await usageOf(intel, sources, entry));
  }

  const hashes = new Set(await widelyMatchedHashes(services.workspace, tenantId, FEWEST_MACHINES));
  for (const entry of entries.filter(({ key }) => hashes.has(key))) {
    note(entry, await usageOfHash(intel, sources, entry));
  }
  return holds;
}
