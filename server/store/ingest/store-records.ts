import type { Services } from '#server/platform/services.ts';
import type { ReferenceRecords } from '#server/records/sink.ts';
import type { Segment } from '#server/store/sightings/segments.ts';
import type { Source } from '#server/store/sources/sources.ts';
import type { Records } from './batch-builder.ts';

declare module '#server/platform/module.ts' {
  interface Module {
    referenceWriters?: {
      [Type in keyof ReferenceRecords]?: ReferenceWriter<ReferenceRecords[Type]>;
    };
  }
}

/** Stores one batch of records, in short transactions. Storing them again must change nothing. */
export type ReferenceWriter<Record> = (
  services: Services,
  source: Source,
  records: Record[],
) => Promise<{ added: number; merged: number }>;

/** Writes one batch. It can wait seconds for another writer, so never call it in a request. */
export async function storeRecords(
  services: Services,
  source: Source,
  records: Records,
  segments: Segment[] = [],
): Promise<{ added: number; merged: number }> {
  // Reference records go first: if the rest is then cut off, they are simply stored again.
  const stored = { added: 0, merged: 0 };
  const writers = services.modules.flatMap((module) =>
    Object.entries(module.referenceWriters ?? {}),
  );
  const unwritten = new Set(records.references.keys());
  for (const [type, write] of writers as [string, ReferenceWriter<unknown>][]) {
    const ofType = records.references.get(type);
    if (!ofType) continue;
    const { added, merged } = await write(services, source, ofType);
    stored.added += added;
    stored.merged += merged;
    unwritten.delete(type);
  }
  if (unwritten.size > 0) {
    throw new Error(`No module stores records of type ${[...unwritten].join()}`);
  }

  const references = { types: [...records.references.keys()], added: stored.added };
  const added = await services.sightings.write({
    ...records,
    source: source.id,
    segments,
    references,
  });
  return { added: stored.added + added, merged: stored.merged + records.received - added };
}
