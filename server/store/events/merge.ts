// Each post of a few lines writes a block of its own, which spans all machines and hardly
// compresses. Merging sorts a day's small runs together.
import { sql } from 'kysely';
import { groupBy } from '#server/lib/group-by.ts';
import type { Engine } from '#server/store/sightings/engine.ts';
import type { SightingsDb } from '#server/store/sightings/schema.ts';
import { BlockBuilder, RUN_EVENTS } from './block-builder.ts';
import { takeBlock, writeRuns } from './write.ts';

/** Any two such runs fit into one. */
const SMALL_RUN = RUN_EVENTS / 2;
/** Keeps a transaction short. */
const MOST_RUNS_AT_ONCE = 1000;

function smallRuns(db: SightingsDb) {
  const weight = sql<number>`cast(sum(weight) as bigint)`;
  return db
    .selectFrom('eventBlocks')
    .select(['source', 'day', 'run', weight.as('weight')])
    .groupBy(['source', 'day', 'run'])
    .having(weight, '<', SMALL_RUN)
    .orderBy(sql`min("firstSeen")`);
}

/** Merges as many of a day's small runs as fit into one. Returns by how many runs it has shrunk. */
async function mergeSome(db: SightingsDb, source: number, day: number): Promise<number> {
  const runs = await smallRuns(db)
    .where((block) => block.and({ source, day }))
    .limit(MOST_RUNS_AT_ONCE)
    .execute();
  let total = 0;
  const merged = runs.filter(({ weight }) => (total += weight) < RUN_EVENTS);
  if (merged.length < 2) return 0;

  const builder = new BlockBuilder();
  const origin = { source, firstImport: Infinity, lastImport: 0 };
  for (const { run } of merged) {
    const blocks = await db
      .selectFrom('eventBlocks')
      .select(['part', 'firstImport', 'lastImport'])
      .where((block) => block.and({ source, day, run }))
      .orderBy('part')
      .execute();
    for (const { part, firstImport, lastImport } of blocks) {
      origin.firstImport = Math.min(origin.firstImport, firstImport);
      origin.lastImport = Math.max(origin.lastImport, lastImport);
      for (const event of await takeBlock(db, { source, day, run, part })) builder.add(event);
    }
  }
  const packed = builder.take();
  await writeRuns(db, origin, packed);
  return merged.length - packed.length;
}

export async function mergeEvents(engine: Engine): Promise<void> {
  const days = groupBy(await smallRuns(engine.db).execute(), (run) => `${run.source} ${run.day}`);
  for (const [{ source, day }, another] of days.values()) {
    if (!another) continue;
    while ((await engine.write((db) => mergeSome(db, source, day))) > 0);
  }
}
