import { isInsideSensor } from '#server/modules/lookup/log-coverage.ts';
import type { ReferenceDb } from '#server/platform/db/tables.ts';
import type { Services } from '#server/platform/services.ts';
import { OWN_KINDS } from '#server/records/fact.ts';
import type { Key } from '#server/records/keys.ts';
import type { Follower } from '#server/store/followers.ts';
import { allSources } from '#server/store/sources/sources.ts';
import { SummaryWriter } from './summary.ts';

const EVERY_ADDRESS = { from: '4' as Key, to: '7' as Key };

async function forget(db: ReferenceDb, source: number): Promise<void> {
  for (const table of ['summarisedSensors', 'sensorMachines', 'sensorDomains'] as const) {
    await db.deleteFrom(table).where('source', '=', source).execute();
  }
}

async function summariseAll({ reference, sightings }: Services, source: number): Promise<void> {
  await forget(reference, source);

  const selection = {
    sources: [source],
    kinds: OWN_KINDS,
    side: 'subject',
    keys: EVERY_ADDRESS,
  } as const;
  const writer = new SummaryWriter(reference, source);
  for await (const page of sightings.scan(selection)) await writer.add(page);
  await writer.save();
  await reference.insertInto('summarisedSensors').values({ source }).execute();
}

/** A sensor is read whole when it is new, and after any of its data has been deleted. */
export const machinesFollower: Follower = {
  name: 'machines',
  startsAfresh: true,
  async follow(services, changeLog) {
    const { reference: db, workspace } = services;
    const sensors = (await allSources(workspace)).filter(isInsideSensor).map(({ id }) => id);
    const rows = await db.selectFrom('summarisedSensors').select('source').execute();
    const summarised = new Set(rows.map(({ source }) => source));

    let writer: SummaryWriter | undefined;
    for await (const changes of changeLog) {
      const { source } = changes;
      if (source !== writer?.source || changes.revised) {
        await writer?.save();
        writer = new SummaryWriter(db, source);
      }
      if (changes.revised && summarised.delete(source)) await forget(db, source);
      if (!summarised.has(source)) continue;
      await writer.add(changes.facts);
      await writer.add(changes.seenAgain);
    }
    await writer?.save();

    for (const source of summarised) if (!sensors.includes(source)) await forget(db, source);
    for (const source of sensors) if (!summarised.has(source)) await summariseAll(services, source);
  },
};

/** Whether any of these sensors is still being read, so that its summary is not whole. */
export async function isSummarising(db: ReferenceDb, sources: readonly number[]): Promise<boolean> {
  const rows = await db.selectFrom('summarisedSensors').select('source').execute();
  return sources.some((id) => !rows.some(({ source }) => source === id));
}
