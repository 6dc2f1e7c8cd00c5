import type { Generated } from 'kysely';
import type { CallOutcome, ContactLevel, Party } from '#contract/terms/live.ts';
import type { Migration } from '#server/platform/db/migrate.ts';

declare module '#server/platform/db/tables.ts' {
  interface WorkspaceTables {
    /** A tenant with no row has not chosen, and nothing leaves on its behalf. */
    contactChoices: { tenantId: number; level: ContactLevel; chosenBy: string; chosenAt: number };
    outboundLog: {
      id: Generated<number>;
      tenantId: number;
      at: number;
      party: Party;
      service: string;
      /** A host and a port, never a path: paths can hold keys. */
      destination: string;
      subject: string | null;
      reason: string;
      outcome: CallOutcome;
      detail: Generated<string>;
    };
  }
}

export const outboundMigration: Migration = {
  database: 'workspace',
  name: '0090-outbound',
  sql: `
    create table contactChoices (
      tenantId integer primary key references tenants on delete cascade,
      level text not null,
      chosenBy text not null,
      chosenAt integer not null
    );
    create table outboundLog (
      id integer primary key,
      tenantId integer not null references tenants on delete cascade,
      at integer not null,
      party text not null,
      service text not null,
      destination text not null,
      subject text,
      reason text not null,
      outcome text not null,
      detail text not null default ''
    );
    create index outboundLogByTenant on outboundLog (tenantId, at);
  `,
};
