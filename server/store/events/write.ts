// Call all of these inside a write of the sightings store, so that events commit with their batch.
import { randomInt } from 'node:crypto';
import type { SightingsDb } from '#server/store/sightings/schema.ts';
import { BlockBuilder, type Run } from './block-builder.ts';
import { Block } from './block.ts';
import type { BlockRow, StoredEvent, WrittenEvents } from './model.ts';
import { blocksWithin } from './plan.ts';

const MOST_RUN_ID = 2 ** 48 - 1;

export type Origin = Pick<BlockRow, 'source' | 'firstImport' | 'lastImport'>;
type BlockId = Pick<BlockRow, 'source' | 'day' | 'run' | 'part'>;

/** Returns null if there are no events. */
export async function writeRuns(
  db: SightingsDb,
  origin: Origin,
  runs: readonly Run[],
): Promise<WrittenEvents | null> {
  const { source, firstImport, lastImport } = origin;
  const written: WrittenEvents = { firstSeen: Infinity, lastSeen: 0, count: 0, runs: [] };
  for (const blocks of runs) {
    const run = randomInt(MOST_RUN_ID);
    written.runs.push(run);
    for (const [part, block] of blocks.entries()) {
      written.firstSeen = Math.min(written.firstSeen, block.firstSeen);
      written.lastSeen = Math.max(written.lastSeen, block.lastSeen);
      written.count += block.count;
      await db
        .insertInto('eventBlocks')
        .values({
          ...block,
          digests: Buffer.from(block.digests.buffer),
          data: Buffer.from(block.data.buffer),
          source,
          firstImport,
          lastImport,
          run,
          part,
        })
        .execute();
    }
  }
  return written.count > 0 ? written : null;
}

/** Deletes a block, and returns its events. */
export async function takeBlock(db: SightingsDb, id: BlockId): Promise<StoredEvent[]> {
  const { source, day, run, part } = id;
  const row = await db
    .deleteFrom('eventBlocks')
    .where((block) => block.and({ source, day, run, part }))
    .returningAll()
    .executeTakeFirstOrThrow();
  const block = new Block(row);
  return block.events(block.allRows());
}

/** Every condition that is given must hold. Times are inclusive. */
export interface EventRemoval {
  source: number;
  importId?: number;
  start?: number;
  end?: number;
}

/** Deletes events, and rewrites the blocks that also hold others. Returns how many went. */
export async function removeEvents(db: SightingsDb, removal: EventRemoval): Promise<number> {
  const { source, importId, start = -Infinity, end = Infinity } = removal;
  let touched = blocksWithin(db, { ...removal, sources: [source] })
    .select(['source', 'day', 'run', 'part', 'count'])
    .select(['firstSeen', 'lastSeen', 'firstImport', 'lastImport']);
  if (importId !== undefined) {
    touched = touched.where('firstImport', '<=', importId).where('lastImport', '>=', importId);
  }
  const isChosen = (time: number, from: number): boolean =>
    time >= start && time <= end && (importId ?? from) === from;

  let removed = 0;
  for (const block of await touched.execute()) {
    const { day, run, part } = block;
    removed += block.count;
    if (
      isChosen(block.firstSeen, block.firstImport) &&
      isChosen(block.lastSeen, block.lastImport)
    ) {
      await db
        .deleteFrom('eventBlocks')
        .where((row) => row.and({ source, day, run, part }))
        .execute();
      continue;
    }

    const kept = (await takeBlock(db, block)).filter(
      (event) => !isChosen(event.time, event.importId),
    );
    const builder = new BlockBuilder();
    for (const event of kept) builder.add(event);
    await writeRuns(db, block, builder.take());
    removed -= kept.length;
  }
  return removed;
}
