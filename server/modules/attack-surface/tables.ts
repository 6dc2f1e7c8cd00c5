import type { Generated } from 'kysely';
import type { Certainty, Decision, FindingStatus, Priority } from '#contract/terms/findings.ts';
import type { Migration } from '#server/platform/db/migrate.ts';
import type { Bit } from '#server/platform/db/sql.ts';
import type { Key } from '#server/records/keys.ts';

/** Whose attack surface: a tenant's own (vendor 0), or that of one of its vendors. */
export interface Surface {
  tenantId: number;
  vendorId: number;
}

/** An asset of the inventory that counts. */
export interface SurfaceAsset extends Surface {
  id: number;
  uuid: string;
  type: string;
  name: string;
  key: Key;
}

interface Ranked {
  priority: Priority;
  /** Sorts by priority, then by score. */
  urgency: number;
  score: number | null;
  exploited: Bit;
  certainty: Certainty;
  firstSeen: number;
  lastSeen: number;
}

/** The part of a finding that follows from the evidence alone. */
export interface FindingFacts extends Ranked {
  subject: string;
  insight: number;
  title: string;
  cve: string | null;
  fix: string;
  fixedIn: string | null;
  /** The version to upgrade to instead, where the one that mends it has other flaws. */
  safeFrom: string | null;
  /** The newest version that has the flaw, where that is all that the record says. */
  lastAffected: string | null;
  /** A `Reach`, as JSON. */
  reach: string | null;
  /** When it became a problem, and when evidence showed that it had gone. */
  since: number;
  endedAt: number | null;
  /** The latest scan, if it lacks the finding but proves no fix, and why it does not. */
  missedAt: number | null;
  missedBecause: string | null;
  /** These three are JSON. */
  gaps: string | null;
  components: string;
  evidence: string;
}

export interface FindingState {
  status: FindingStatus;
  owner: string | null;
  raisedAt: number;
  /** When it was marked fixed, or closed. */
  closedAt: number | null;
  /** Both dates from before it was last reopened or escalated, as JSON, in case that is undone. */
  formerDates: string | null;
  /** When it last appeared and was then fixed, by the evidence and not by when Spoor learned. */
  openedAt: number;
  fixedAt: number | null;
  /** The fixes before that, as JSON. */
  pastFixes: string | null;
}

/** What a finding's next state depends on. */
export type EarlierFinding = Pick<FindingFacts, 'priority' | 'exploited' | 'lastSeen'> &
  Omit<FindingState, 'owner' | 'openedAt'>;

/** What follows from its asset's policy. */
export interface FindingPlace {
  /** The order of work: urgency, the asset's criticality, and whether it was reached. */
  rank: number;
  daysToFix: number;
}

export type FindingRow = Surface &
  FindingFacts &
  FindingState &
  FindingPlace & { id: number; assetId: number };

/** Kept by name and apart from the findings, so that it outlives any of them. */
export interface TriageRow extends Surface {
  asset: string;
  subject: string;
  owner: string | null;
  decision: Decision | null;
  reason: string | null;
  decidedBy: string;
  decidedAt: number;
  expiresAt: number | null;
  /** The newest evidence when it was decided. Anything newer reopens a finding marked fixed. */
  seenUpTo: number;
}

/** The open findings of one asset that share an insight, a fix or a vulnerable component. */
export interface GroupRow extends Surface, Ranked {
  kind: 'insight' | 'fix' | 'component';
  key: string;
  assetId: number;
  assetName: string;
  findings: number;
  rank: number;
  dueAt: number;
  owner: string | null;
  /** Of a component. */
  category: string | null;
  /** Of the most urgent finding. */
  fix: string;
}

export interface SoftwareRow extends Surface {
  assetId: number;
  /** The `productKey` of each name that CVE records give it, joined by spaces. */
  product: string;
  label: string;
  versioned: Bit;
  /** It is a product of the stored CVE data. */
  resolved: Bit;
  lastSeen: number;
}

export type RaiseReason = 'new' | 'reopened' | 'escalated';

declare module '#server/platform/db/tables.ts' {
  interface WorkspaceTables {
    surfaceStates: { tenantId: number; includeInternal: Generated<Bit> };
    surfaceAssets: SurfaceAsset & {
      /** The ids of the insights that had data, joined by commas. */
      checks: string;
      evidenceAt: number | null;
      scannedAt: number | null;
      /** When a scan last showed what it runs, or that nothing was open. */
      checkedAt: number | null;
      digest: string;
      firstCheckedAt: number | null;
      /** The `Policy` under which its findings were last stored, as JSON. */
      policy: string | null;
    };
    /** Other keys whose evidence bears on an asset. A host `owns` the addresses that it points at. */
    surfaceLinks: { assetId: number; key: Key; owns: Bit };
    surfaceSoftware: SoftwareRow;
    findings: Omit<FindingRow, 'id'> & { id: Generated<number> };
    findingGroups: GroupRow;
    triage: TriageRow;
    raisedFindings: {
      id: Generated<number>;
      assetId: number;
      subject: string;
      reason: RaiseReason;
      at: number;
    };
    surfaceTotals: Surface &
      Record<Priority, number> & {
        day: number;
        /** Invented history, which goes when the demo does. */
        demo: Generated<Bit>;
      };
  }
}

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
