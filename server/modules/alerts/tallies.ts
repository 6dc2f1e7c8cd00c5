// Alerts pile up for good, and every open page asks how many there are. Triggers keep the counts.
import type { Migration } from '#server/platform/db/migrate.ts';

/** Only a fix's subject decides who sees it, so no other is told apart. */
const keyOf = (row: string): string =>
  `${row}.tenantId, ${row}.projectId, ${row}.state, ${row}.kind, iif(${row}.kind = 'fix', ${row}.subject, '')`;

const COUNT_NEW = `
  insert into alertTallies values (${keyOf('new')}, 1) on conflict do update set total = total + 1;`;
const IS_OLD = `(tenantId, projectId, state, kind, subject) is (${keyOf('old')})`;
const DISCOUNT_OLD = `
  update alertTallies set total = total - 1 where ${IS_OLD};
  delete from alertTallies where total = 0 and ${IS_OLD};`;

export const alertTalliesMigration: Migration = {
  database: 'workspace',
  name: '0815-alert-tallies',
  sql: `
    create table alertTallies (
      tenantId integer not null,
      projectId integer,
      state text not null,
      kind text not null,
      subject text not null,
      total integer not null
    );
    create unique index alertTalliesByKey
      on alertTallies (tenantId, state, kind, subject, ifnull(projectId, 0));
    insert into alertTallies select ${keyOf('alerts')}, count(*) from alerts group by 1, 2, 3, 4, 5;

    create trigger tallyNewAlert after insert on alerts begin ${COUNT_NEW} end;
    create trigger tallyDeletedAlert after delete on alerts begin ${DISCOUNT_OLD} end;
    create trigger tallyChangedAlert
      after update of tenantId, projectId, state, kind, subject on alerts
      begin ${DISCOUNT_OLD} ${COUNT_NEW} end;
  `,
};
