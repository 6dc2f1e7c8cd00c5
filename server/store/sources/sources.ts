import type { Selectable } from 'kysely';
import type { SourceKind, Vantage } from '#contract/terms/sources.ts';
import type { SourceReading } from '#server/importers/importer.ts';
import { bit } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { untilWrite } from '#server/platform/db/until-write.ts';
import type { SourcesTable } from './table.ts';

/** Where stored data came from: the unit of provenance, access, retention and removal. */
export interface Source {
  id: number;
  tenantId: number;
  name: string;
  kind: SourceKind;
  vantage: Vantage;
  /** Every tenant reads it, apart from its contacts. */
  shared: boolean;
  demo: boolean;
  contacts: boolean;
  retentionDays: number | null;
  reading: SourceReading;
  removing: boolean;
}

function toSource(row: Selectable<SourcesTable>): Source {
  return {
    ...row,
    shared: row.shared === 1,
    demo: row.demo === 1,
    contacts: row.contacts === 1,
    reading: JSON.parse(row.reading) as SourceReading,
    removing: row.removing === 1,
  };
}

/** The sources that a tenant may read. Every read of collected data is limited to their ids. */
export class VisibleSources {
  readonly ids: number[];

  constructor(readonly all: readonly Source[]) {
    this.ids = all.map(({ id }) => id);
  }

  only(keep: (source: Source) => boolean): VisibleSources {
    return new VisibleSources(this.all.filter(keep));
  }

  /** Narrowed to the names in a request's `sources`, if it gives any. */
  named(names: readonly string[] | undefined): VisibleSources {
    const wanted = names?.map((name) => name.trim().toLowerCase()) ?? [];
    return wanted.length === 0
      ? this
      : this.only(({ name }) => wanted.includes(name.toLowerCase()));
  }

  namesOf(ids: readonly number[]): string[] {
    return [...new Set(this.all.filter(({ id }) => ids.includes(id)).map(({ name }) => name))];
  }
}

export function visibleSources(db: WorkspaceDb, tenantId: number): Promise<VisibleSources> {
  return untilWrite(db, `sources ${tenantId}`, async () => {
    const rows = await db
      .selectFrom('sources')
      .selectAll()
      .where((where) => where.or({ tenantId, shared: 1 }))
      .where('removing', '=', 0)
      .orderBy('name')
      .execute();
    return new VisibleSources(rows.map(toSource));
  });
}

/** Of every tenant, by name, with those that are being removed. */
export async function allSources(db: WorkspaceDb): Promise<Source[]> {
  return (await db.selectFrom('sources').selectAll().orderBy('name').execute()).map(toSource);
}

export async function findSource(db: WorkspaceDb, id: number): Promise<Source | null> {
  const row = await db.selectFrom('sources').selectAll().where('id', '=', id).executeTakeFirst();
  return row ? toSource(row) : null;
}

export interface NewSource extends Partial<Pick<Source, 'vantage' | 'shared' | 'demo'>> {
  tenantId: number;
  name: string;
  kind: SourceKind;
}

export function defaultVantage(kind: SourceKind): Vantage {
  return kind === 'sensor' ? 'inside' : 'outside';
}

/** The tenant's source of this name. The rest applies only if it has to be created. */
export async function ensureSource(db: WorkspaceDb, source: NewSource): Promise<Source> {
  const { tenantId, name, kind, shared = false, demo = false } = source;
  const named = db
    .selectFrom('sources')
    .selectAll()
    .where((where) => where.and({ tenantId, name, removing: 0 }));
  const known = await named.executeTakeFirst();
  if (known) return toSource(known);

  const vantage = source.vantage ?? defaultVantage(kind);
  await db
    .insertInto('sources')
    .values({
      tenantId,
      name,
      kind,
      vantage,
      shared: bit(shared),
      demo: bit(demo),
      createdAt: Date.now(),
    })
    .onConflict((existing) => existing.doNothing())
    .execute();
  return toSource(await named.executeTakeFirstOrThrow());
}

type Settings = Pick<Source, 'vantage' | 'contacts' | 'shared' | 'retentionDays'>;

export async function saveSettings(db: WorkspaceDb, id: number, settings: Settings): Promise<void> {
  const { vantage, contacts, shared, retentionDays } = settings;
  await db
    .updateTable('sources')
    .set({ vantage, contacts: bit(contacts), shared: bit(shared), retentionDays })
    .where('id', '=', id)
    .execute();
}

/** A setting that is undefined stays as it is, and null clears it. */
export function withSettings(
  reading: SourceReading,
  changes: { [Name in keyof SourceReading]?: SourceReading[Name] | null } = {},
): SourceReading {
  const given = Object.entries(changes).filter(([, value]) => value !== undefined);
  const merged = Object.entries({ ...reading, ...Object.fromEntries(given) });
  return Object.fromEntries(merged.filter(([, value]) => value !== null));
}

export async function saveReading(
  db: WorkspaceDb,
  id: number,
  reading: SourceReading,
): Promise<void> {
  await db
    .updateTable('sources')
    .set({ reading: JSON.stringify(reading) })
    .where('id', '=', id)
    .execute();
}

/** Hides a source from every read at once. Deleting its data can take minutes. */
export async function hideSource(db: WorkspaceDb, id: number): Promise<void> {
  await db.updateTable('sources').set({ removing: 1 }).where('id', '=', id).execute();
}

/** Call it once the source's data is gone. */
export async function deleteSource(db: WorkspaceDb, id: number): Promise<void> {
  await db.deleteFrom('sources').where('id', '=', id).execute();
}
