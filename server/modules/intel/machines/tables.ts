import type { Migration } from '#server/platform/db/migrate.ts';
import type { Key } from '#server/records/keys.ts';

export interface SensorMachine {
  source: number;
  key: Key;
  firstSeen: number;
  lastSeen: number;
  /** These three are of its latest lease. */
  leasedAt: number | null;
  mac: string | null;
  hostName: string | null;
}

export interface SensorDomain {
  source: number;
  domain: string;
  firstSeen: number;
  /** The keys of up to `MOST_MACHINES_KEPT` machines that dealt with it, parted by spaces. */
  machines: string;
}

declare module '#server/platform/db/tables.ts' {
  interface WorkspaceTables {
    /** `device` is a hardware address, or the IP address of a machine that has no lease. */
    machineLabels: { tenantId: number; device: string; label: string | null; owner: string | null };
  }

  /** Summaries of each sensor's contacts and leases, which `follower.ts` keeps current. */
  interface ReferenceTables {
    sensorMachines: SensorMachine;
    sensorDomains: SensorDomain;
    /** The sensors whose whole history is in those two. */
    summarisedSensors: { source: number };
  }
}

export const machineMigrations: Migration[] = [
  {
    database: 'workspace',
    name: '0350-machine-labels',
    sql: `
      create table machineLabels (
        tenantId integer not null references tenants on delete cascade,
        device text not null,
        label text,
        owner text,
        primary key (tenantId, device)
      ) without rowid;

      insert into jobs (name, payload, state, runAt)
        select 'catch-up', 'null', 'queued', 0 from sources
        where kind = 'sensor'
          and not exists (select 1 from jobs where name = 'catch-up' and state = 'queued' and runAt = 0)
        limit 1;
    `,
  },
  {
    database: 'reference',
    name: '0351-sensor-summaries',
    sql: `
      create table sensorMachines (
        source integer not null,
        key text not null,
        firstSeen integer not null,
        lastSeen integer not null,
        leasedAt integer,
        mac text,
        hostName text,
        primary key (source, key)
      ) without rowid;

      create table sensorDomains (
        source integer not null,
        domain text not null,
        firstSeen integer not null,
        machines text not null,
        primary key (source, domain)
      ) without rowid;
      create index sensorDomainsByTime on sensorDomains (source, firstSeen);

      create table summarisedSensors (source integer primary key);
    `,
  },
];
