import type { Generated } from 'kysely';
import type { Certainty, Decision, FindingStatus, Priority } from '#contract/terms/findings.ts';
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
  /** It ended unmended: it warned of an expiry, which is now a finding of its own. */
  superseded: Bit;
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
  /** Its owner, priority and due period in past months, as JSON, if they have changed. */
  formerPlaces: string | null;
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
  /** Each `Pause` that this and earlier decisions made, as JSON. */
  pauses: string | null;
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
      /** The first such time, and the last of each month, in order and joined by commas. */
      checkedTimes: string;
      /** When Spoor first evaluated it. */
      countedSince: number;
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
