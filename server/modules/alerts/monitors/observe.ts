import { groupBy, type Some } from '#server/lib/group-by.ts';
import { readCertificates } from '#server/modules/certificates/read.ts';
import { chunksOf } from '#server/platform/db/sql.ts';
import type { Key } from '#server/records/keys.ts';
import type { View } from '#server/store/sources/view.ts';
import type { Focus } from './focus.ts';
import { type Lens, LENSES, type Reading } from './lenses.ts';

/** One result of a monitor, merged over months and sources. */
export interface Observation extends Reading {
  lens: Lens;
  /** The keys under which a monitor remembers it. A certificate has one for each of its ids. */
  marks: string[];
  sources: number[];
  firstSeen: number;
  lastSeen: number;
}

function merge(same: Some<Observation>): Observation {
  return same.reduce((all, each) => ({
    ...all,
    sources: [...new Set([...all.sources, ...each.sources])],
    firstSeen: Math.min(all.firstSeen, each.firstSeen),
    lastSeen: Math.max(all.lastSeen, each.lastSeen),
  }));
}

async function readThrough(view: View, lens: Lens, all: Key[]): Promise<Map<Key, Observation[]>> {
  const { kinds, side } = lens;
  const found: [Key, Observation][] = [];
  for (const keys of chunksOf(all)) {
    for await (const rows of view.sightings.scan({ sources: view.sources, kinds, side, keys })) {
      for (const row of rows) {
        const reading = lens.read(row);
        if (!reading) continue;
        const { source, firstSeen, lastSeen } = row;
        const seen = { lens, marks: [reading.result], sources: [source], firstSeen, lastSeen };
        found.push([row[side], { ...reading, ...seen }]);
      }
    }
  }

  const ids = found.flatMap(([, each]) => (each.content === 'certificates' ? each.result : []));
  const certificates = await readCertificates(view, ids);
  const byKey = new Map<Key, Observation[]>();
  for (const [key, observation] of found) {
    if (observation.content === 'certificates') {
      const certificate = certificates.get(observation.result);
      if (!certificate) continue;
      Object.assign(observation, { result: certificate.id, marks: certificate.ids });
    }
    observation.marks = observation.marks.map((mark) => `${observation.change} ${mark}`);
    const ofKey = byKey.get(key) ?? [];
    ofKey.push(observation);
    byKey.set(key, ofKey);
  }
  return byKey;
}

/** Reads the store once for all these monitors, and returns what each of them sees. */
export async function observe(
  view: View,
  foci: readonly Focus[],
): Promise<(focus: Focus) => Observation[]> {
  const seen = new Map<Lens, Map<Key, Observation[]>>();
  for (const lens of LENSES) {
    const keys = new Set(foci.flatMap((focus) => [...(focus.keys.get(lens) ?? [])]));
    if (keys.size > 0) seen.set(lens, await readThrough(view, lens, [...keys]));
  }
  return (focus) => {
    const all = [...focus.keys].flatMap(([lens, keys]) =>
      [...keys].flatMap((key) => seen.get(lens)?.get(key) ?? []),
    );
    return [...groupBy(all, ({ change, result }) => `${change} ${result}`).values()].map(merge);
  };
}
