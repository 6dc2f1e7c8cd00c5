import { bit, chunksOf } from '#server/platform/db/sql.ts';
import type { ReferenceDb } from '#server/platform/db/tables.ts';
import type {
  ProfileRecord,
  RelationRecord,
  WarningEntryRecord,
  WarningListRecord,
} from '#server/records/intel.ts';
import { textKey } from '#server/records/keys.ts';
import type { ReferenceWriter } from '#server/store/ingest/store-records.ts';
import { placeValue } from './indicators/keys.ts';

/** Above the size of any mention, so that a catalogue's entry always outranks one. */
const CATALOGUED = 1e9;

/** `store` returns how many records changed. */
function writerOf<Record>(
  store: (db: ReferenceDb, source: number, records: Record[]) => Promise<number>,
): ReferenceWriter<Record> {
  return async ({ reference }, source, records) => {
    const added = await store(reference, source.id, records);
    return { added, merged: records.length - added };
  };
}

async function countChanges<Row>(
  rows: Row[],
  insert: (chunk: Row[]) => Promise<{ numInsertedOrUpdatedRows?: bigint }>,
): Promise<number> {
  let changes = 0;
  for (const chunk of chunksOf(rows)) {
    changes += Number((await insert(chunk)).numInsertedOrUpdatedRows);
  }
  return changes;
}

export const writeProfiles = writerOf<ProfileRecord>((db, source, records) => {
  const rows = records.map((record) => {
    const body = JSON.stringify(record);
    // The newer of two entries wins, and the fuller of two mentions.
    const standing = record.catalogue ? CATALOGUED + (record.modified ?? 0) : body.length;
    return { source, ref: record.ref, standing, writtenAt: Date.now(), body };
  });
  return countChanges(rows, (chunk) =>
    db
      .insertInto('profiles')
      .values(chunk)
      .onConflict((known) =>
        known
          .doUpdateSet(({ ref }) => ({
            standing: ref('excluded.standing'),
            writtenAt: ref('excluded.writtenAt'),
            body: ref('excluded.body'),
          }))
          .whereRef('excluded.standing', '>', 'profiles.standing'),
      )
      .executeTakeFirstOrThrow(),
  );
});

export const writeRelations = writerOf<RelationRecord>((db, source, records) => {
  const rows = records.map(({ from, to, kind, modified = 0, revoked = false }) => ({
    source,
    fromRef: from,
    toRef: to,
    kind,
    modified,
    revoked: bit(revoked),
  }));
  return countChanges(rows, (chunk) =>
    db
      .insertInto('profileRelations')
      .values(chunk)
      .onConflict((known) =>
        known
          .doUpdateSet(({ ref }) => ({
            modified: ref('excluded.modified'),
            revoked: ref('excluded.revoked'),
          }))
          .whereRef('excluded.modified', '>', 'profileRelations.modified'),
      )
      .executeTakeFirstOrThrow(),
  );
});

export const writeWarningLists = writerOf<WarningListRecord>(async (db, source, records) => {
  // Ids only rise, so that undo finds that of a replaced list free.
  const highest = db.selectFrom('warningLists').select(({ fn }) => fn.max('id').as('id'));
  let id = (await highest.executeTakeFirst())?.id ?? 0;
  for (const { name, version } of records) {
    const sameList = db.deleteFrom('warningLists').where((where) => where.and({ source, name }));
    await sameList.where('version', '<', version).execute();
  }
  return countChanges(records, (chunk) =>
    db
      .insertInto('warningLists')
      .values(chunk.map((list) => ({ ...list, source, id: ++id })))
      .orIgnore()
      .executeTakeFirstOrThrow(),
  );
});

export const writeWarningEntries = writerOf<WarningEntryRecord>(async (db, source, records) => {
  const lists = await db
    .selectFrom('warningLists')
    .select(['id', 'name', 'version'])
    .where('source', '=', source)
    .execute();
  const rows = records.flatMap(({ list, value, match }) => {
    const stored = lists.find(
      ({ name, version }) => name === list.name && version === list.version,
    );
    const place = match === 'substring' ? { key: textKey(value), prefix: null } : placeValue(value);
    return stored ? { ...place, list: stored.id, match } : [];
  });
  return countChanges(rows, (chunk) =>
    db.insertInto('warningEntries').values(chunk).orIgnore().executeTakeFirstOrThrow(),
  );
});
