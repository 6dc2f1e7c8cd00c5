import type { Generated } from 'kysely';
import type { ValueRole } from '#contract/terms/intel.ts';
import type { Migration } from '#server/platform/db/migrate.ts';

/**
 * An analyst's choice of a value's role in an article. It is stored beside the indicators, whose
 * queries filter by it, but refers to no row of theirs, so that it outlives a new import.
 */
interface RoleDecisionTable {
  id: Generated<number>;
  tenantId: number;
  key: string;
  value: string;
  guid: string;
  /** A corrected file gets a new guid, so a later article of this title inherits the choice. */
  title: string;
  role: ValueRole;
  decidedAt: number;
}

declare module '#server/platform/db/tables.ts' {
  interface ReferenceTables {
    roleDecisions: RoleDecisionTable;
  }
}

const valueRoles: Migration = {
  database: 'reference',
  name: '0300-value-roles',
  sql: `
    alter table indicators add column context text;
    alter table indicators add column heading text;
    create index contextValues on indicators (article) where context is not null;

    create table roleDecisions (
      id integer primary key autoincrement,
      tenantId integer not null,
      key text not null,
      value text not null,
      guid text not null,
      title text not null,
      role text not null,
      decidedAt integer not null,
      unique (tenantId, value, guid)
    );
    create index roleDecisionsByTenant on roleDecisions (tenantId);
  `,
};

/** Release 0.1.0 accused private addresses and blocks of any width. */
const storedAddresses: Migration = {
  database: 'reference',
  name: '0301-stored-context',
  sql: `
    update indicators set context = 'private' where type = 'ip' and (
      value glob '10.*' or value glob '127.*' or value glob '0.*' or value glob '192.168.*'
      or value glob '169.254.*' or value glob 'f[cd]??:*' or value glob 'fe80:*'
      or value glob '172.*' and cast(substr(value, 5) as integer) between 16 and 31
      or value glob '100.*' and cast(substr(value, 5) as integer) between 64 and 127);
    update indicators set context = 'too-wide' where prefix < iif(value like '%:%', 24, 10);
  `,
};

export const roleMigrations = [valueRoles, storedAddresses];
