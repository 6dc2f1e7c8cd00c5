import type { z } from 'zod';
import type { Output } from '#contract/routes.ts';
import type { EventRecord, eventRoutes } from '#contract/routes/intel/events.ts';
import { dayNumber, toIsoTime } from '#contract/time.ts';
import type { IntelView } from '#server/modules/intel/intel-view.ts';
import { describeSensors, ownSensors } from '#server/modules/intel/matches/sensors.ts';
import { couldShow, kindOfValue } from '#server/modules/lookup/log-coverage.ts';
import { keyText, keyType } from '#server/records/keys.ts';
import { keyTest } from '#server/store/events/filter.ts';
import type { StoredEvent } from '#server/store/events/model.ts';
import type { VisibleSources } from '#server/store/sources/sources.ts';
import { findGaps } from './gaps.ts';
import { keysOfHost, selectValue } from './selection.ts';

type EventQuery = z.output<(typeof eventRoutes)['GET /api/v1/events']['input']>;

export function toEventRecord(
  event: StoredEvent,
  sensors: VisibleSources,
  isAskedFor?: (key: string) => boolean,
): EventRecord {
  const { name, addresses, bytesSent, bytesReceived } = event;
  const isNamed = name !== null && (keyType(name) === 'domain' || name !== addresses[0]);
  const address = (isAskedFor && addresses.find(isAskedFor)) ?? addresses[0];
  return {
    ...event,
    time: toIsoTime(event.time),
    machine: keyText(event.machine),
    name: isNamed ? keyText(name) : null,
    address: address ? keyText(address) : null,
    addresses: addresses.map(keyText),
    hasQuery: event.queryHash !== null,
    bytes: (bytesSent ?? bytesReceived) === null ? null : (bytesSent ?? 0) + (bytesReceived ?? 0),
    source: sensors.namesOf([event.source]).join(),
  };
}

/** Only ever from the tenant's own sensors, as with contacts. */
export async function listEvents(
  intel: IntelView,
  input: EventQuery,
): Promise<Output<'GET /api/v1/events'>> {
  const { events } = intel.services.sightings;
  const { machine, query, way, start, end } = input;
  const sensors = ownSensors(intel);
  const sources = sensors.ids;
  const selection = query && (await selectValue(intel, query, input.subdomains));

  const machines = machine && keysOfHost(machine);
  const found = await events.page(
    { ...selection, sources, start, end, machines, ways: way && [way] },
    input,
  );

  const coverage = await events.coverage({ sources });
  const checked = coverage
    .filter(({ day }) => day >= dayNumber(start ?? -Infinity) && day <= dayNumber(end ?? Infinity))
    .some((day) => !query || couldShow(day, kindOfValue(query)));
  const isAskedFor = selection?.hosts && keyTest(selection.hosts);
  return {
    total: found.total,
    results: found.events.map((event) => toEventRecord(event, sensors, isAskedFor)),
    checked: checked || found.total > 0,
    gaps: await findGaps(intel, coverage, input),
    sensors: await describeSensors(intel),
  };
}
