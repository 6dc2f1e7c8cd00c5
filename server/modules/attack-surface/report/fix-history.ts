// Rebuilds fixes, past and present, from the periods in which their findings were open.
import { type RawBuilder, sql } from 'kysely';
import type { FindingStatus, Priority } from '#contract/terms/findings.ts';
import { DAY_MS, startOfMonth } from '#contract/time.ts';
import { groupBy, type Some } from '#server/lib/group-by.ts';
import { placeAt } from '#server/modules/attack-surface/findings/former-places.ts';
import { readPastFixes } from '#server/modules/attack-surface/findings/history.ts';
import {
  readPauses,
  setsAside,
  withoutPauses,
} from '#server/modules/attack-surface/findings/set-aside.ts';
import type { FindingRow, TriageRow } from '#server/modules/attack-surface/tables.ts';
import type { ReportedAsset } from './tables.ts';

/** A stretch of time in which one finding counted. */
export interface Period extends Pick<
  FindingRow,
  'subject' | 'fix' | 'rank' | 'owner' | 'reach' | 'fixedIn' | 'safeFrom' | 'lastAffected'
> {
  priority: Priority;
  start: number;
  /** Infinity while it is open. */
  end: number;
  /** It ended with a dismissal, an acceptance or an expiry, and not with a fix. */
  isSetAside: boolean;
  dueAt: number;
}

/** One task on one asset, from its first finding until none was left. */
export interface PastOrOpenFix {
  asset: Pick<ReportedAsset, 'uuid' | 'name' | 'type'>;
  start: number;
  end: number;
  /** Highest rank first. */
  periods: Some<Period>;
  /** One of its flaws was back in a later month, and is open now. */
  isBack?: boolean;
}

type Text = string | null;

/** A list, since an object for each finding would take several times as long. Stored lists stay. */
type StoredFinding = [
  subject: string,
  status: FindingStatus,
  fix: string,
  openedAt: number,
  endedAt: number | null,
  raisedAt: number,
  priority: Priority,
  rank: number,
  daysToFix: number,
  owner: Text,
  reach: Text,
  fixedIn: Text,
  safeFrom: Text,
  lastAffected: Text,
  pastFixes: Text,
  formerPlaces: Text,
  pauses?: Text,
];

const ofTriage = (column: keyof TriageRow): RawBuilder<unknown> => sql`(
  select ${sql.ref(column)} from triage
  where triage.tenantId = findings.tenantId and triage.asset = surfaceAssets.name
    and triage.vendorId = findings.vendorId and triage.subject = findings.subject)`;

/** A subquery of the findings of a row of `surfaceAssets`, as a JSON list of `StoredFinding`. */
export const STORED_FINDINGS = sql<string>`(
  select json_group_array(json_array(subject, status, fix, openedAt,
    iif(status in ('dismissed', 'accepted'), ${ofTriage('decidedAt')}, fixedAt),
    raisedAt, priority, rank, daysToFix, owner, reach, fixedIn, safeFrom, lastAffected,
    pastFixes, formerPlaces, ${ofTriage('pauses')}))
  from findings where assetId = surfaceAssets.id)`;

/** With its owner, priority and due date as they stood at `until`. */
function periodsOf(finding: StoredFinding, until: number): Period[] {
  const [subject, status, fix, openedAt, endedAt, raisedAt, ...rest] = finding;
  const [priority, rank, daysToFix, owner, reach, ...advice] = rest;
  const [fixedIn, safeFrom, lastAffected, pastFixes, formerPlaces, pauses] = advice;
  const place = placeAt({ priority, rank, daysToFix, owner, reach, formerPlaces }, until);
  const timeToFix = place.daysToFix * DAY_MS;

  const end = endedAt ?? Infinity;
  // Scans that were imported afterwards would otherwise make every past fix look on time.
  const wasKnown = raisedAt <= Math.min(end, until);
  const current: Period = {
    subject,
    fix,
    priority: place.priority,
    rank: place.rank,
    owner: place.owner,
    reach,
    fixedIn,
    safeFrom,
    lastAffected,
    // A sensor's clock may run ahead, and what Spoor has raised is open by then.
    start: Math.min(openedAt, raisedAt),
    end,
    isSetAside: setsAside(status) || status === 'superseded',
    dueAt: (wasKnown ? raisedAt : openedAt) + timeToFix,
  };
  const past = readPastFixes(pastFixes).map((each) => ({
    ...current,
    start: each.openedAt,
    end: each.fixedAt,
    isSetAside: false,
    dueAt: each.openedAt + timeToFix,
  }));
  const periods = [...past, current];
  return pauses ? periods.flatMap((each) => withoutPauses(each, readPauses(pauses))) : periods;
}

const holds = ({ periods }: PastOrOpenFix, { subject }: Period): boolean =>
  periods.some((each) => each.subject === subject);

/**
 * An upgrade that leaves other flaws in place of the old ones has not finished the task, and
 * neither has a fix whose flaw is back within the month.
 */
function continues(fix: PastOrOpenFix, period: Period): boolean {
  if (period.start <= fix.end) return true;
  return startOfMonth(period.start) === startOfMonth(fix.end) && holds(fix, period);
}

function joinPeriods(asset: PastOrOpenFix['asset'], periods: Period[]): PastOrOpenFix[] {
  const fixes: PastOrOpenFix[] = [];
  for (const period of periods.sort((a, b) => a.start - b.start)) {
    const index = fixes.findIndex((fix) => continues(fix, period));
    const [fix, ...later] = index < 0 ? [] : fixes.splice(index);
    if (!fix) {
      fixes.push({ asset, start: period.start, end: period.end, periods: [period] });
      continue;
    }
    fix.periods.push(...later.flatMap((each) => each.periods), period);
    fix.end = Math.max(fix.end, period.end, ...later.map(({ end }) => end));
    fixes.push(fix);
  }

  const open = periods.filter(({ end }) => end === Infinity);
  for (const fix of fixes) {
    fix.periods.sort((a, b) => b.rank - a.rank);
    fix.isBack = fix.end < Infinity && open.some((period) => holds(fix, period));
  }
  return fixes;
}

/** Every fix of an asset, for the month that ends at `until`. */
export function fixesOf({ uuid, name, type, findings }: ReportedAsset, until: number) {
  const periods = (JSON.parse(findings) as StoredFinding[]).flatMap((each) =>
    periodsOf(each, until),
  );
  const tasks = groupBy(periods, ({ fix }) => fix).values();
  return [...tasks].flatMap((ofTask) => joinPeriods({ uuid, name, type }, ofTask));
}
