import type { Generated } from 'kysely';
import type { ArtifactType } from '#contract/terms/artifacts.ts';
import type { Tlp } from '#contract/terms/intel.ts';
import type { Visibility } from '#contract/terms/projects.ts';
import type { Migration } from '#server/platform/db/migrate.ts';
import type { Bit } from '#server/platform/db/sql.ts';

declare module '#server/platform/db/tables.ts' {
  interface WorkspaceTables {
    projects: {
      id: Generated<number>;
      guid: string;
      tenantId: number;
      creatorId: number;
      name: string;
      description: string;
      visibility: Visibility;
      featured: Bit;
      active: Generated<Bit>;
      demo: Generated<Bit>;
      /** It is gone for everyone, and a job is still removing its rows. */
      deleted: Generated<Bit>;
      createdAt: number;
      updatedAt: number;
    };
    projectTags: { projectId: number; tag: string };
    projectMembers: { projectId: number; userId: number; part: 'collaborator' | 'subscriber' };
    projectNotes: {
      id: Generated<number>;
      projectId: number;
      author: string;
      text: string;
      createdAt: number;
    };
    projectActivity: {
      id: Generated<number>;
      projectId: number;
      actor: string;
      summary: string;
      at: number;
    };
    artifacts: {
      id: Generated<number>;
      guid: string;
      projectId: number;
      type: ArtifactType;
      query: string;
      /** The user against whose quota its monitor counts. Null while it is not monitored. */
      monitoredBy: number | null;
      creator: string;
      context: string;
      origin: string;
      /** The strictest marking that it has been seen with. It outlasts the article that gave it. */
      tlp: Tlp | null;
      createdAt: number;
    };
    artifactTags: {
      artifactId: number;
      /** Repeats the artifact's, so that a project's tags are found without reading its artifacts. */
      projectId: number;
      tag: string;
      creator: string;
      createdAt: number;
    };
  }
}

const firstMigration: Migration = {
  database: 'workspace',
  name: '0040-projects',
  sql: `
    create table projects (
      id integer primary key autoincrement,
      guid text not null unique,
      tenantId integer not null references tenants on delete cascade,
      creatorId integer not null references users,
      name text not null collate nocase,
      description text not null,
      visibility text not null,
      featured integer not null,
      active integer not null default 1,
      demo integer not null default 0,
      createdAt integer not null,
      updatedAt integer not null
    );
    create index projectsByTenant on projects (tenantId);
    create table projectTags (
      projectId integer not null references projects on delete cascade,
      tag text not null,
      primary key (projectId, tag)
    ) without rowid;
    create table projectMembers (
      projectId integer not null references projects on delete cascade,
      part text not null,
      userId integer not null references users on delete cascade,
      primary key (projectId, part, userId)
    ) without rowid;
    create table projectNotes (
      id integer primary key autoincrement,
      projectId integer not null references projects on delete cascade,
      author text not null,
      text text not null,
      createdAt integer not null
    );
    create index notesByProject on projectNotes (projectId);
    create table projectActivity (
      id integer primary key autoincrement,
      projectId integer not null references projects on delete cascade,
      actor text not null,
      summary text not null,
      at integer not null
    );
    create index activityByProject on projectActivity (projectId);
    create table artifacts (
      id integer primary key autoincrement,
      guid text not null unique,
      projectId integer not null references projects on delete cascade,
      type text not null,
      query text not null,
      monitoredBy integer references users,
      creator text not null,
      context text not null,
      origin text not null,
      createdAt integer not null
    );
    create unique index artifactsByQuery on artifacts (projectId, query, type);
    create index artifactsByProject on artifacts (projectId);
    create index artifactsByType on artifacts (projectId, type);
    create index artifactsByCreator on artifacts (projectId, creator);
    create index artifactsByMonitor on artifacts (projectId, (monitoredBy is not null));
    create index monitoredArtifacts on artifacts (projectId, monitoredBy, type)
      where monitoredBy is not null;
    create table artifactTags (
      artifactId integer not null references artifacts on delete cascade,
      tag text not null,
      projectId integer not null,
      creator text not null,
      createdAt integer not null,
      primary key (artifactId, tag)
    ) without rowid;
    create index artifactTagsByProject on artifactTags (projectId, tag);
  `,
};

/** A project's creator was subscribed from the start, so one who is not has chosen to leave. */
const monitorSubscribersMigration: Migration = {
  database: 'workspace',
  name: '0222-monitor-subscribers',
  sql: `
    insert or ignore into projectMembers (projectId, part, userId)
    select distinct projects.id, 'subscriber', monitoredBy
    from artifacts join projects on projects.id = projectId
    where monitoredBy <> creatorId and (visibility <> 'analyst' or exists (
      select 1 from projectMembers as member
      where member.projectId = projects.id and part = 'collaborator' and userId = monitoredBy
    ));
  `,
};

export const projectsMigrations: Migration[] = [
  firstMigration,
  monitorSubscribersMigration,
  {
    database: 'workspace',
    name: '0240-artifact-markings',
    sql: `
      alter table artifacts add column tlp text;
      create index markedArtifacts on artifacts (query, projectId, tlp) where tlp is not null;
    `,
  },
  {
    database: 'workspace',
    name: '0241-deleted-projects',
    sql: 'alter table projects add column deleted integer not null default 0',
  },
];
