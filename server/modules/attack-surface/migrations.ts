import type { Migration } from '#server/platform/db/migrate.ts';

const SURFACE = 'tenantId integer not null, vendorId integer not null';
const OF_TENANT = 'tenantId integer not null references tenants on delete cascade';
const OF_ASSET = 'assetId integer not null references surfaceAssets on delete cascade';
const RANKED = `
  priority text not null,
  urgency integer not null,
  score integer,
  exploited integer not null,
  certainty text not null,
  firstSeen integer not null,
  lastSeen integer not null`;

export const findingsMigration: Migration = {
  database: 'workspace',
  name: '0080-findings',
  sql: `
    create table surfaceStates (
      tenantId integer primary key references tenants on delete cascade,
      includeInternal integer not null default 0,
      basis text not null default ''
    );
    create table surfaceAssets (
      id integer primary key,
      ${OF_TENANT},
      vendorId integer not null,
      uuid text not null,
      type text not null,
      name text not null,
      key text not null,
      checks text not null,
      evidenceAt integer,
      scannedAt integer,
      digest text not null
    );
    create index surfaceAssetsByKey on surfaceAssets (tenantId, key);
    create index surfaceAssetsByUuid on surfaceAssets (uuid);
    create index surfaceAssetsByChecks on surfaceAssets (tenantId, vendorId, checks, evidenceAt, scannedAt);

    create table surfaceLinks (
      ${OF_ASSET},
      key text not null,
      owns integer not null,
      primary key (assetId, key)
    ) without rowid;
    create index surfaceLinksByKey on surfaceLinks (key);

    create table surfaceSoftware (
      ${OF_ASSET},
      ${SURFACE},
      product text not null,
      label text not null,
      versioned integer not null,
      lastSeen integer not null,
      primary key (assetId, product)
    ) without rowid;
    create index softwareByProduct on surfaceSoftware (tenantId, product, vendorId, versioned, lastSeen);
    create index softwareByVersioned on surfaceSoftware (tenantId, vendorId, versioned);

    create table findings (
      id integer primary key autoincrement,
      ${OF_ASSET},
      ${SURFACE},
      subject text not null,
      insight integer not null,
      ${RANKED},
      status text not null,
      owner text,
      raisedAt integer not null,
      closedAt integer,
      since integer not null,
      endedAt integer,
      title text not null,
      cve text,
      fix text not null,
      fixedIn text,
      components text not null,
      evidence text not null,
      unique (assetId, subject)
    );
    create index findingsByUrgency on findings
      (tenantId, vendorId, status, urgency, assetId, insight, priority, certainty, raisedAt, closedAt);
    create index findingsByCve on findings (tenantId, status, cve, vendorId, certainty, score, exploited);

    create table findingGroups (
      ${OF_ASSET},
      kind text not null,
      key text not null,
      ${SURFACE},
      assetName text not null,
      ${RANKED},
      findings integer not null,
      dueAt integer not null,
      owner text,
      category text,
      fix text not null,
      primary key (assetId, kind, key)
    ) without rowid;
    create index groupsByKey on findingGroups
      (tenantId, kind, vendorId, key, urgency, score, exploited, category, assetName);
    create index groupsByUrgency on findingGroups
      (tenantId, kind, vendorId, urgency desc, assetName, priority, dueAt);

    create table triage (
      ${OF_TENANT},
      vendorId integer not null,
      asset text not null,
      subject text not null,
      owner text,
      decision text,
      reason text,
      decidedBy text not null,
      decidedAt integer not null,
      expiresAt integer,
      seenUpTo integer not null,
      primary key (tenantId, asset, vendorId, subject)
    ) without rowid;

    create table raisedFindings (
      id integer primary key autoincrement,
      ${OF_ASSET},
      subject text not null,
      reason text not null,
      at integer not null
    );
    create index raisedByAsset on raisedFindings (assetId);

    create table surfaceTotals (
      ${OF_TENANT},
      vendorId integer not null,
      day integer not null,
      high integer not null,
      medium integer not null,
      low integer not null,
      demo integer not null default 0,
      primary key (tenantId, vendorId, day)
    ) without rowid;
  `,
};

export const evaluationCursorMigration: Migration = {
  database: 'workspace',
  name: '0221-evaluation-cursors',
  sql: `
    alter table surfaceStates drop column basis;
  `,
};

export const formerDatesMigration: Migration = {
  database: 'workspace',
  name: '0207-former-dates',
  sql: 'alter table findings add column formerDates text',
};

/** The list of CVEs sorts by urgency, and can now be read from this index alone. */
export const cveIndexMigration: Migration = {
  database: 'workspace',
  name: '0731-cve-index',
  sql: `
    drop index findingsByCve;
    create index findingsByCve on findings
      (tenantId, status, cve, vendorId, certainty, score, exploited, urgency);
  `,
};
