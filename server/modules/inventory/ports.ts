import { type Port, readPorts } from '#server/modules/hosts/ports.ts';
import { type Key, keyType } from '#server/records/keys.ts';
import type { View } from '#server/store/sources/view.ts';

/** One read is capped, so a list that holds too many reports is halved until each half fits. */
async function readAll(view: View, keys: readonly Key[]): Promise<Port[]> {
  if (keys.length === 0) return [];
  const { ports, partial } = await readPorts(view.sightings, view.sources, keys);
  if (!partial || keys.length === 1) return ports;
  const half = keys.length >> 1;
  return [
    ...(await readAll(view, keys.slice(0, half))),
    ...(await readAll(view, keys.slice(half))),
  ];
}

/** The ports of each host or address. A host has those that were scanned under its name. */
export async function portsByKey(view: View, keys: readonly Key[]): Promise<Map<Key, Port[]>> {
  const byKey = new Map<Key, Port[]>();
  for (const type of ['domain', 'ip']) {
    for (const port of await readAll(
      view,
      keys.filter((key) => keyType(key) === type),
    )) {
      for (const key of new Set(port.reports.map((report) => report.key))) {
        const reports = port.reports.filter((report) => report.key === key);
        byKey.set(key, [...(byKey.get(key) ?? []), { ...port, reports }]);
      }
    }
  }
  return byKey;
}
