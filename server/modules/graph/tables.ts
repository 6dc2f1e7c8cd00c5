import type { Generated } from 'kysely';
import type { Tlp } from '#contract/terms/intel.ts';
import type { Migration } from '#server/platform/db/migrate.ts';

declare module '#server/platform/db/tables.ts' {
  interface WorkspaceTables {
    graphs: {
      id: Generated<number>;
      projectId: number;
      name: string;
      /** `PlacedNode[]` as JSON. Edges are not kept: each reader gets those of their own data. */
      nodes: string;
      startAt: number | null;
      endAt: number | null;
      version: Generated<number>;
      /** The strictest marking of any node that it has held, as its name may still tell of one. */
      tlp: Tlp | null;
      savedBy: string;
      savedAt: number;
    };
  }
}

export const graphsMigration: Migration = {
  database: 'workspace',
  name: '0120-graphs',
  sql: `
    create table graphs (
      id integer primary key autoincrement,
      projectId integer not null references projects on delete cascade,
      name text not null,
      nodes text not null,
      startAt integer,
      endAt integer,
      version integer not null default 1,
      savedBy text not null,
      savedAt integer not null
    );
    create index graphsByProject on graphs (projectId);
  `,
};

export const graphMarkingsMigration: Migration = {
  database: 'workspace',
  name: '0242-graph-markings',
  sql: 'alter table graphs add column tlp text',
};
