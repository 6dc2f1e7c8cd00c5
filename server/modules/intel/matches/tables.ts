import type { Generated } from 'kysely';
import type { MatchState, SightingWay } from '#contract/terms/intel.ts';
import type { Migration } from '#server/platform/db/migrate.ts';

export interface MatchTable {
  id: Generated<number>;
  tenantId: number;
  /** The key that its indicators share, so that a decision outlives any one article. */
  key: string;
  /** An `Evidence` as JSON. Null until the history of the key has been read. */
  evidence: string | null;
  /** An `Assessment` as JSON. Null while it has no standing indicator or no sighting. */
  assessment: string | null;
  machineCount: Generated<number>;
  state: Generated<MatchState>;
  foundAt: number;
  decidedBy: string | null;
  decidedAt: number | null;
  /** The number of its latest raise. Raises are numbered across all matches, for alerts to follow. */
  raised: number | null;
}

/** The only copy of a machine's address outside the sightings. It goes when the contacts do. */
interface MachineTable {
  matchId: number;
  address: string;
  /** The address as a sighting key, which sorts by number. Empty until reviewed after an upgrade. */
  key: string;
  /** Empty for the first device at the address. One that held it later has its hardware address. */
  device: Generated<string>;
  /** One of its contacts, to say in an alert what it did. */
  way: SightingWay;
  peer: string;
  /** The number of the raise that reported it, if one has. */
  raised: number | null;
  /** Its own first contact, and the device that held the address then. */
  firstSeen: number;
  mac: string | null;
  hostName: string | null;
  /** The first device's row has the address's last contact, whichever device made it. */
  lastSeen: Generated<number>;
  /** From when on the address's devices are still to be read from the leases, if at all. */
  dueFrom: number | null;
}

/** What a tenant's matches were last worked out from. */
interface BasisTable {
  tenantId: number;
  /** The ids of the sources that it could read, and of its own sensors among them, as JSON. */
  sources: string;
  sensors: string;
  /** Differs once an article of those sources has been stored, replaced or deleted, or standings change. */
  articles: string;
}

declare module '#server/platform/db/tables.ts' {
  interface WorkspaceTables {
    matches: MatchTable;
    /** One row. It outlives the matches that it has numbered, so a cursor never misses one. */
    matchCounter: { raised: number };
    matchMachines: MachineTable;
    matchBases: BasisTable;
    contactRetention: { tenantId: number; days: number };
  }
}

const firstMigration: Migration = {
  database: 'workspace',
  name: '0061-matches',
  sql: `
    create table matches (
      id integer primary key autoincrement,
      tenantId integer not null references tenants on delete cascade,
      key text not null,
      finding text,
      state text not null default 'new',
      foundAt integer not null,
      decidedBy text,
      decidedAt integer,
      raised integer unique,
      machinesWhenRaised integer not null default 0,
      unique (tenantId, key)
    );
    create table matchCounter (raised integer not null);
    insert into matchCounter values (0);
    create table matchProgress (
      tenantId integer primary key references tenants on delete cascade,
      lastIndicator integer not null
    );
    create table contactRetention (
      tenantId integer primary key references tenants on delete cascade,
      days integer not null
    );
  `,
};

const cursorMigration: Migration = {
  database: 'workspace',
  name: '0221-match-cursors',
  sql: `
    insert into cursors select 'matched-indicators', tenantId, lastIndicator from matchProgress;
    drop table matchProgress;
  `,
};

const machinesMigration: Migration = {
  database: 'workspace',
  name: '0210-match-machines',
  sql: `
    create table matchMachines (
      matchId integer not null references matches on delete cascade,
      address text not null,
      key text not null,
      way text not null,
      peer text not null,
      raised integer,
      primary key (matchId, address)
    ) without rowid;
    create index machinesByRaise on matchMachines (matchId, raised);

    alter table matches rename column finding to assessment;
    alter table matches drop column machinesWhenRaised;
    alter table matches add column evidence text;
    alter table matches add column machineCount integer not null default 0;
    update matches set raised = null where assessment ->> 'rank' = 'low';
    insert or ignore into matchMachines
      select matches.id, machine.value, '', assessment ->> '$.seenIn[0]', assessment ->> 'indicator',
        iif(matches.raised is null, null, 0)
      from matches, json_each(assessment, '$.machines') as machine;
    update matches
      set machineCount = assessment ->> 'machineCount',
        assessment = json_remove(assessment, '$.machines', '$.machineCount')
      where assessment is not null;

    insert into jobs (name, payload, state, runAt)
      select 'catch-up', 'null', 'queued', 0 from matches limit 1;

    create table matchBases (
      tenantId integer primary key references tenants on delete cascade,
      sources text not null,
      sensors text not null,
      articles text not null
    );
  `,
};

/** Fingerprints in stored sightings were never looked for, so all indicators are matched again. */
const kindsMigration: Migration = {
  database: 'workspace',
  name: '0340-match-kinds',
  sql: `
    insert into jobs (name, payload, state, runAt)
      select 'catch-up', 'null', 'queued', 0 from cursors
      where name = 'matched-indicators' and not exists (select 1 from matches) limit 1;
    update cursors set position = 0 where name = 'matched-indicators';
  `,
};

const devicesMigration: Migration = {
  database: 'workspace',
  name: '0370-match-devices',
  sql: `
    alter table matchMachines add column firstSeen integer not null default 0;
    alter table matchMachines add column mac text;
    alter table matchMachines add column hostName text;
    alter table matchMachines add column isNamed integer not null default 0;
    create index unnamedMachines on matchMachines (matchId) where isNamed = 0;
    update matchMachines set firstSeen = coalesce(
      (select assessment ->> 'lastSeen' from matches where id = matchId), 0);
  `,
};

/** No address's last contact was stored, so the history of each match is read again. */
const laterDevicesMigration: Migration = {
  database: 'workspace',
  name: '0721-later-devices',
  sql: `
    create table matchDevices (
      matchId integer not null references matches on delete cascade,
      address text not null,
      device text not null default '',
      key text not null,
      way text not null,
      peer text not null,
      raised integer,
      firstSeen integer not null default 0,
      lastSeen integer not null default 0,
      mac text,
      hostName text,
      dueFrom integer default 0,
      primary key (matchId, address, device)
    ) without rowid;
    insert into matchDevices
      select matchId, address, '', key, way, peer, raised, firstSeen, firstSeen, mac, hostName, 0
      from matchMachines;
    drop table matchMachines;
    alter table matchDevices rename to matchMachines;
    create index machinesByRaise on matchMachines (matchId, raised);
    create index dueMachines on matchMachines (matchId) where dueFrom is not null;
    create index laterDevices on matchMachines (matchId) where device != '';

    update matches set evidence = null;
    update matchBases set articles = '';
    insert into jobs (name, payload, state, runAt)
      select 'catch-up', 'null', 'queued', 0 from matches
      where not exists (select 1 from jobs where name = 'catch-up' and state = 'queued') limit 1;
  `,
};

export const matchMigrations = [
  firstMigration,
  machinesMigration,
  cursorMigration,
  kindsMigration,
  devicesMigration,
  laterDevicesMigration,
];
