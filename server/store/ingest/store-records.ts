import type { ReferenceDb } from '#server/platform/db/tables.ts';
import type { Services } from '#server/platform/services.ts';
import type { ReferenceRecords } from '#server/records/sink.ts';
import type { SegmentChange } from '#server/store/sightings/ledger/segments.ts';
import type { Source } from '#server/store/sources/sources.ts';
import {
  type Counts,
  type Delivery,
  growthOf,
  writeJournalled,
  type WriteReferences,
} from '#server/store/undo/references.ts';
import type { Records } from './batch-builder.ts';

declare module '#server/platform/module.ts' {
  interface Module {
    referenceWriters?: {
      [Type in keyof ReferenceRecords]?: ReferenceWriter<ReferenceRecords[Type]>;
    };
  }
}

/**
 * Stores one batch of records, in the transaction that it is given. Storing them again must change
 * nothing. Undo calls it anew for old batches, so it may depend on nothing but its arguments.
 */
export type ReferenceWriter<Record> = (
  transaction: { reference: ReferenceDb },
  source: Source,
  records: Record[],
  delivery: Delivery,
) => Promise<Counts>;

export function referenceWriterOf({ modules }: Services, source: Source): WriteReferences {
  const writers = modules.flatMap((module) => Object.entries(module.referenceWriters ?? {}));

  return async (reference, references, delivery) => {
    const unwritten = new Set(references.keys());
    const stored = { added: 0, merged: 0, removed: 0 };
    for (const [type, write] of writers as [string, ReferenceWriter<unknown>][]) {
      const ofType = references.get(type);
      if (!ofType) continue;
      const { added, merged, removed = 0 } = await write({ reference }, source, ofType, delivery);
      stored.added += added;
      stored.merged += merged;
      stored.removed += removed;
      unwritten.delete(type);
    }
    if (unwritten.size === 0) return stored;
    throw new Error(`No module stores records of type ${[...unwritten].join()}`);
  };
}

/** Writes one batch. It can wait seconds for another writer, so never call it in a request. */
export async function storeRecords(
  services: Services,
  source: Source,
  records: Records,
  segments: SegmentChange[] = [],
  delivery: Delivery = { now: Date.now(), restores: false },
): Promise<Counts> {
  // Reference records go first: if the rest is then cut off, they are simply stored again.
  const write = referenceWriterOf(services, source);
  const stored =
    records.references.size === 0
      ? { added: 0, merged: 0 }
      : await services.reference
          .transaction()
          .execute((db) => writeJournalled(db, source, write, records.references, delivery));

  const references = { types: [...records.references.keys()], added: growthOf(stored) };
  const added = await services.sightings.write({
    ...records,
    source: source.id,
    importId: delivery.importId,
    segments,
    references,
  });
  return { added: stored.added + added, merged: stored.merged + records.received - added };
}
