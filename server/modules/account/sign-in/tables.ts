import type { Migration } from '#server/platform/db/migrate.ts';

declare module '#server/platform/db/tables.ts' {
  interface WorkspaceTables {
    /** `lastStep` is null until a first code has proved that the app is set up. */
    codeSecrets: { userId: number; sealed: string; lastStep: number | null };
    recoveryCodes: { userId: number; hash: string };
    identities: {
      issuer: string;
      subject: string;
      userId: number;
      /** Only for showing. Links of 0.1.0 have neither. */
      label: string;
      linkedAt: number | null;
    };
  }
}

export const signInMigration: Migration = {
  database: 'workspace',
  name: '0015-sign-in',
  sql: `
    create table codeSecrets (
      userId integer primary key references users on delete cascade,
      sealed text not null,
      lastStep integer
    );
    create table recoveryCodes (
      userId integer not null references codeSecrets on delete cascade,
      hash text not null,
      primary key (userId, hash)
    );
    create table identities (
      issuer text not null,
      subject text not null,
      userId integer not null references users on delete cascade,
      primary key (issuer, subject),
      unique (issuer, userId)
    );
  `,
};

export const identityLabelsMigration: Migration = {
  database: 'workspace',
  name: '0751-identity-labels',
  sql: `
    alter table identities add column label text not null default '';
    alter table identities add column linkedAt integer;
  `,
};
