import type { Generated } from 'kysely';
import type { LabelKind, TagColor, TagType } from '#contract/terms/labels.ts';
import type { Migration } from '#server/platform/db/migrate.ts';
import type { Bit } from '#server/platform/db/sql.ts';

declare module '#server/platform/db/tables.ts' {
  interface WorkspaceTables {
    /** Brands, organizations and tags. Only a tag has a type and a colour. */
    labels: {
      id: Generated<number>;
      tenantId: number;
      kind: LabelKind;
      type: TagType | null;
      name: string;
      color: TagColor | null;
      demo: Bit;
      createdAt: number;
      updatedAt: number;
    };
  }
}

export const workspaceMigration: Migration = {
  database: 'workspace',
  name: '0030-labels',
  sql: `
    create table labels (
      id integer primary key autoincrement,
      tenantId integer not null references tenants on delete cascade,
      kind text not null,
      type text,
      name text not null collate nocase,
      color text,
      demo integer not null,
      createdAt integer not null,
      updatedAt integer not null
    );
    create unique index labelsByName on labels (tenantId, kind, name, coalesce(type, ''));
  `,
};
