import type { Generated, Selectable } from 'kysely';
import type {
  AssetPriority,
  AssetState,
  AssetType,
  RemovedState,
  SeedType,
  VendorTier,
} from '#contract/terms/inventory.ts';
import type { Migration } from '#server/platform/db/migrate.ts';
import type { Bit } from '#server/platform/db/sql.ts';
import type { WorkspaceTables } from '#server/platform/db/tables.ts';
import type { Key } from '#server/records/keys.ts';
import type { Rule } from './discovery/rules.ts';

/** One inventory: a tenant's own, whose vendor id is 0, or that of one of its vendors. */
export interface InventoryRef {
  tenantId: number;
  vendorId: number;
}

export type Measure = 'added' | 'removed' | 'changed';

interface AssetsTable extends InventoryRef {
  id: Generated<number>;
  uuid: string;
  type: AssetType;
  name: string;
  /** Its key among the sightings. */
  key: Key;
  state: AssetState;
  removedState: RemovedState | null;
  /** A person set the two states, so discovery leaves them alone. */
  decided: Generated<Bit>;
  /** A person changed something, so discovery never deletes it. */
  edited: Generated<Bit>;
  /** Why it is here: by which rule, from which asset, and while which key was examined. */
  rule: Rule;
  parentType: SeedType | null;
  parentKey: Key | null;
  detail: Generated<string>;
  origin: Generated<string>;
  description: Generated<string>;
  /** Null if no stored data mentions it. */
  firstSeen: number | null;
  lastSeen: number | null;
  internal: Generated<Bit>;
  /** JSON lists of what is open and running now. */
  ports: Generated<string>;
  components: Generated<string>;
  /** Of a certificate. */
  expiresAt: number | null;
  selfSigned: Bit | null;
  priority: Generated<AssetPriority>;
  enterprise: Generated<Bit>;
  primaryContact: string | null;
  secondaryContact: string | null;
  externalID: string | null;
  externalMetadata: string | null;
  note: string | null;
  runId: number | null;
  /** It came with the demo data, and goes with it. */
  demo: Generated<Bit>;
  createdAt: number;
  updatedAt: number;
  /** Rises, over all tenants, when it is added or its states or internal mark change. */
  revision: number;
}

declare module '#server/platform/db/tables.ts' {
  interface WorkspaceTables {
    assets: AssetsTable;
    assetLabels: { assetId: number; labelId: number };
    assetRevision: { latest: number };
    /** An asset's history. It outlives the asset, so that removals can be listed. */
    assetEvents: InventoryRef & {
      id: Generated<number>;
      assetId: number;
      type: AssetType;
      name: string;
      measure: Measure;
      property: string;
      oldValue: string | null;
      newValue: string | null;
      reason: string | null;
      changedBy: string;
      at: number;
    };
    /** An excluded value is the opposite of a seed: nothing at or beneath it is discovered. */
    seeds: InventoryRef & {
      id: Generated<number>;
      type: SeedType;
      name: string;
      key: Key;
      excluded: Bit;
      createdBy: string;
      createdAt: number;
    };
    vendors: {
      id: Generated<number>;
      tenantId: number;
      name: string;
      tier: VendorTier;
      owner: string;
      createdBy: string;
      createdAt: number;
    };
    inventories: InventoryRef & {
      /** A full discovery is due while more have been requested than completed. */
      requested: Generated<number>;
      completed: Generated<number>;
      refreshedAt: Generated<number>;
      archiveAfterDays: number | null;
    };
    discoveryRuns: InventoryRef & { id: Generated<number>; full: Bit; at: number };
    savedAssetSearches: {
      id: Generated<number>;
      tenantId: number;
      name: string;
      filters: string;
      createdBy: string;
    };
    inventoryTasks: {
      uuid: string;
      tenantId: number;
      userId: number;
      name: string;
      startedAt: number;
      completedAt: number;
      reason: string | null;
      data: string;
    };
  }
}

export type Asset = Selectable<AssetsTable>;
export type Seed = Selectable<WorkspaceTables['seeds']>;
export type Vendor = Selectable<WorkspaceTables['vendors']>;

export const inventoryMigration: Migration = {
  database: 'workspace',
  name: '0070-inventory',
  sql: `
    create table assets (
      id integer primary key autoincrement,
      uuid text not null unique,
      tenantId integer not null references tenants on delete cascade,
      vendorId integer not null,
      type text not null,
      name text not null,
      key text not null,
      state text not null,
      removedState text,
      decided integer not null default 0,
      edited integer not null default 0,
      rule text not null,
      parentType text,
      parentKey text,
      detail text not null default '',
      origin text not null default '',
      description text not null default '',
      firstSeen integer,
      lastSeen integer,
      internal integer not null default 0,
      ports text not null default '[]',
      components text not null default '[]',
      expiresAt integer,
      selfSigned integer,
      priority text not null default 'NONE',
      enterprise integer not null default 0,
      primaryContact text,
      secondaryContact text,
      externalID text,
      externalMetadata text,
      note text,
      runId integer,
      demo integer not null default 0,
      createdAt integer not null,
      updatedAt integer not null,
      revision integer not null
    );
    create unique index assetsByKey on assets (tenantId, key, vendorId, type);
    create index assetsByOrigin on assets (origin, tenantId, vendorId);
    create index assetsByParent on assets (parentKey, tenantId, vendorId);
    create index assetsByRevision on assets (revision);
    create index decidedAssets on assets (tenantId, vendorId) where decided = 1;
    -- In the order in which facets group, and with what searches most often filter and sort by.
    create index assetsByFacets on assets (
      tenantId, vendorId, removedState, state, type, priority, internal, ports, components,
      name, firstSeen, lastSeen
    );

    create table assetLabels (
      assetId integer not null references assets on delete cascade,
      labelId integer not null references labels on delete cascade,
      primary key (assetId, labelId)
    ) without rowid;
    create index assetLabelsByLabel on assetLabels (labelId);

    create table assetRevision (latest integer not null);
    insert into assetRevision values (0);

    create table assetEvents (
      id integer primary key,
      tenantId integer not null references tenants on delete cascade,
      vendorId integer not null,
      assetId integer not null,
      type text not null,
      name text not null,
      measure text not null,
      property text not null,
      oldValue text,
      newValue text,
      reason text,
      changedBy text not null,
      at integer not null
    );
    create index assetEventsByAsset on assetEvents (assetId);
    create index assetEventsByTime on assetEvents (tenantId, vendorId, at, measure, type, assetId);

    create table seeds (
      id integer primary key autoincrement,
      tenantId integer not null references tenants on delete cascade,
      vendorId integer not null,
      type text not null,
      name text not null,
      key text not null,
      excluded integer not null,
      createdBy text not null,
      createdAt integer not null,
      unique (tenantId, vendorId, key)
    );

    create table vendors (
      id integer primary key autoincrement,
      tenantId integer not null references tenants on delete cascade,
      name text not null collate nocase,
      tier text not null,
      owner text not null,
      createdBy text not null,
      createdAt integer not null,
      unique (tenantId, name)
    );

    create table inventories (
      tenantId integer not null references tenants on delete cascade,
      vendorId integer not null,
      requested integer not null default 1,
      completed integer not null default 0,
      refreshedAt integer not null default 0,
      archiveAfterDays integer,
      primary key (tenantId, vendorId)
    ) without rowid;

    create table discoveryRuns (
      id integer primary key,
      tenantId integer not null references tenants on delete cascade,
      vendorId integer not null,
      full integer not null,
      at integer not null
    );

    create table savedAssetSearches (
      id integer primary key autoincrement,
      tenantId integer not null references tenants on delete cascade,
      name text not null collate nocase,
      filters text not null,
      createdBy text not null,
      unique (tenantId, name)
    );

    create table inventoryTasks (
      uuid text primary key,
      tenantId integer not null references tenants on delete cascade,
      userId integer not null,
      name text not null,
      startedAt integer not null,
      completedAt integer not null,
      reason text,
      data text not null
    );
    create index inventoryTasksByTime on inventoryTasks (tenantId, startedAt);
  `,
};
