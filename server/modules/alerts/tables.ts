import type { Generated } from 'kysely';
import type {
  AlertContent,
  AlertKind,
  AlertState,
  DeliveryState,
  Frequency,
  MailAuthentication,
  MailSecurity,
  WebhookFormat,
} from '#contract/terms/alerts.ts';
import { DAY_MS } from '#contract/time.ts';
import type { Migration } from '#server/platform/db/migrate.ts';
import type { Bit } from '#server/platform/db/sql.ts';

/** A list of texts, as JSON. */
type TextList = string;

/** Exactly one of the two is set, until that recipient is deleted. */
export interface Recipient {
  webhookId: number | null;
  userId: number | null;
}

declare module '#server/platform/db/tables.ts' {
  interface WorkspaceTables {
    /** A monitored artifact whose baseline has been taken. */
    monitors: {
      artifactId: number;
      startedAt: number;
      /** Its keyword matched more than a baseline holds. */
      partial: Bit;
      /** The sources that have reported on it, if only that they know nothing. */
      heard: TextList;
      /** The `RegistrationState` that it last saw, as JSON. */
      registration: string | null;
      askedAt: Generated<number>;
    };
    /** What a monitor has seen, in its baseline or since. */
    monitorMarks: { artifactId: number; mark: string };
    touchingMonitors: { artifactId: number };
    alerts: {
      id: Generated<number>;
      tenantId: number;
      kind: AlertKind;
      /** Names the occasion, for alerts whose cause is looked at again and again. */
      occasion: string | null;
      projectId: number | null;
      artifactId: number | null;
      /** The guid of its artifact, once that has left the project. The alert stays. */
      removedArtifact: string | null;
      removedArtifactType: string | null;
      matchId: number | null;
      /** Which raise of the match it reports. Its machines are read by this number, never stored. */
      matchRaise: number | null;
      assetId: number | null;
      change: string;
      subject: string;
      title: string;
      content: AlertContent;
      before: TextList;
      after: TextList;
      sources: TextList;
      link: string;
      state: Generated<AlertState>;
      decidedBy: string | null;
      demo: Generated<Bit>;
      seenAt: number;
      createdAt: number;
    };
    alertTags: { alertId: number; labelId: number };
    webhooks: {
      id: Generated<number>;
      tenantId: number;
      name: string;
      host: string;
      sealedUrl: string;
      sealedSecret: string;
      format: WebhookFormat;
      frequency: Frequency;
      kinds: TextList;
      enabled: Bit;
    };
    mailServers: {
      tenantId: number;
      host: string;
      port: number;
      security: MailSecurity;
      authentication: MailAuthentication;
      username: string;
      tokenUrl: string;
      clientId: string;
      scope: string;
      /** The password, or the client secret. */
      sealedSecret: string | null;
      sender: string;
    };
    mailPreferences: { userId: number; frequency: Frequency; kinds: TextList };
    /** An alert that waits to be bundled into a delivery. */
    outbox: Recipient & { id: Generated<number>; tenantId: number; alertId: number; dueAt: number };
    deliveries: Recipient & {
      id: Generated<number>;
      /** The same at each attempt, so that a receiver can drop a repeat. */
      guid: string;
      tenantId: number;
      channel: 'webhook' | 'email';
      recipient: string;
      /** As JSON. A test has none. */
      alertIds: string;
      state: DeliveryState;
      attempts: Generated<number>;
      error: string | null;
      dueAt: number | null;
      createdAt: number;
    };
  }
}

const OF_TENANT = 'references tenants on delete cascade';
const OF_ARTIFACT = 'references artifacts on delete cascade';

export const alertsMigration: Migration = {
  database: 'workspace',
  name: '0100-alerts',
  sql: `
    create table monitors (
      artifactId integer primary key ${OF_ARTIFACT},
      startedAt integer not null,
      partial integer not null,
      heard text not null,
      registration text,
      askedAt integer not null default 0
    );
    create table monitorMarks (
      artifactId integer not null ${OF_ARTIFACT},
      mark text not null,
      primary key (artifactId, mark)
    ) without rowid;
    create table touchingMonitors (artifactId integer primary key ${OF_ARTIFACT});
    create table alerts (
      id integer primary key autoincrement,
      tenantId integer not null ${OF_TENANT},
      kind text not null,
      occasion text,
      projectId integer references projects on delete cascade,
      artifactId integer ${OF_ARTIFACT},
      matchId integer references matches on delete cascade,
      assetId integer references assets on delete cascade,
      change text not null,
      subject text not null,
      title text not null,
      content text not null,
      before text not null,
      after text not null,
      sources text not null,
      link text not null,
      state text not null default 'new',
      decidedBy text,
      demo integer not null default 0,
      seenAt integer not null,
      createdAt integer not null
    );
    create unique index alertsByOccasion on alerts (tenantId, occasion) where occasion is not null;
    create index alertsByState on alerts (tenantId, state, createdAt);
    create index alertsByProject on alerts (projectId) where projectId is not null;
    create index alertsByArtifact on alerts (artifactId, createdAt) where artifactId is not null;
    create index alertsByMatch on alerts (matchId) where matchId is not null;
    create index alertsByAsset on alerts (assetId) where assetId is not null;
    create table alertTags (
      alertId integer not null references alerts on delete cascade,
      labelId integer not null references labels on delete cascade,
      primary key (alertId, labelId)
    ) without rowid;
    create index alertTagsByLabel on alertTags (labelId);
    create table alertProgress (kind text primary key, position integer not null);
    insert into alertProgress values ('match', 0), ('finding', 0);
    create table webhooks (
      id integer primary key autoincrement,
      tenantId integer not null ${OF_TENANT},
      name text not null,
      host text not null,
      sealedUrl text not null,
      sealedSecret text not null,
      format text not null,
      frequency text not null,
      kinds text not null,
      enabled integer not null
    );
    create table mailServers (
      tenantId integer primary key ${OF_TENANT},
      host text not null,
      port integer not null,
      security text not null,
      username text not null,
      sealedPassword text,
      sender text not null
    );
    create table mailPreferences (
      userId integer primary key references users on delete cascade,
      frequency text not null,
      kinds text not null
    );
    create table outbox (
      id integer primary key autoincrement,
      tenantId integer not null ${OF_TENANT},
      alertId integer not null references alerts on delete cascade,
      webhookId integer references webhooks on delete cascade,
      userId integer references users on delete cascade,
      dueAt integer not null
    );
    create index outboxByAlert on outbox (alertId);
    create index outboxByTime on outbox (dueAt);
    create table deliveries (
      id integer primary key autoincrement,
      guid text not null,
      tenantId integer not null ${OF_TENANT},
      channel text not null,
      webhookId integer references webhooks on delete set null,
      userId integer references users on delete set null,
      recipient text not null,
      alertIds text not null,
      state text not null,
      attempts integer not null default 0,
      error text,
      dueAt integer,
      createdAt integer not null
    );
    create index deliveriesByTenant on deliveries (tenantId, createdAt);
    create index deliveriesWaiting on deliveries (dueAt) where dueAt is not null;
  `,
};

/** Earlier alerts listed their machines. They get negative raise numbers, in their order. */
export const matchAlertsMigration: Migration = {
  database: 'workspace',
  name: '0211-match-alerts',
  sql: `
    alter table alerts add column matchRaise integer;
    update alerts set matchRaise = id - 1 - (select max(id) from alerts) where matchId is not null;
    update matchMachines set raised = coalesce(
      (select min(matchRaise) from alerts
       where alerts.matchId = matchMachines.matchId and instr(after, json_quote(address))),
      raised);
    update alerts set before = '[]', after = '[]', link = replace(link, '?', '?tab=all&')
      where kind = 'match';
    update alerts set state = matches.state, decidedBy = matches.decidedBy from matches
      where matches.id = matchId and alerts.state = 'new' and matches.state != 'new'
        and matches.decidedAt >= alerts.createdAt;
  `,
};

export function readList<Item extends string = string>(list: TextList): Item[] {
  return JSON.parse(list) as Item[];
}

export const alertCursorMigration: Migration = {
  database: 'workspace',
  name: '0221-alert-cursors',
  sql: `
    insert into cursors select kind || '-alerts', null, position from alertProgress;
    drop table alertProgress;
  `,
};

/** The trigger runs before the foreign key's cascade, which then finds no alert to delete. */
export const keptAlertsMigration: Migration = {
  database: 'workspace',
  name: '0225-kept-alerts',
  sql: `
    alter table alerts add column removedArtifact text;
    alter table alerts add column removedArtifactType text;
    create trigger keepArtifactAlerts before delete on artifacts begin
      update alerts set artifactId = null, removedArtifact = old.guid, removedArtifactType = old.type
      where artifactId = old.id;
    end;
  `,
};

/** Version 0.1.0 took records that were dated years ahead, and gave their date to the alert. */
export const futureAlertsMigration: Migration = {
  database: 'workspace',
  name: '0226-future-alerts',
  sql: `update alerts set seenAt = createdAt where seenAt > createdAt + ${DAY_MS}`,
};

/** Version 0.1.0 kept the registrar's dates. The registry's often differ, which is no change. */
export const registryDatesMigration: Migration = {
  database: 'workspace',
  name: '0601-registry-dates',
  sql: `
    update monitors
    set registration = json_remove(registration, '$.registered', '$.expiresAt', '$.registrarUpdatedAt')
    where heard like '%"rdap"%'
  `,
};

/** A month of matches leaves tens of thousands of alerts. A page is sorted in the index. */
export const alertsByTimeMigration: Migration = {
  database: 'workspace',
  name: '0812-alerts-by-time',
  sql: `
    create index alertsByTime on alerts (tenantId, createdAt, id, projectId);
    drop index alertsByState;
    create index alertsByState on alerts (tenantId, state, createdAt, id, projectId, kind);
  `,
};
