import { PRIORITIES, type Priority } from '#contract/terms/findings.ts';
import { groupBy, type Some } from '#server/lib/group-by.ts';
import { catalogue } from '#server/modules/attack-surface/insights/catalogue.ts';
import type { Evidence } from '#server/modules/attack-surface/insights/evidence.ts';
import type { Hit, Insight } from '#server/modules/attack-surface/insights/insight.ts';
import { newestVersion } from '#server/modules/attack-surface/matching/versions.ts';
import type { FindingFacts } from '#server/modules/attack-surface/tables.ts';
import { bit } from '#server/platform/db/sql.ts';
import { sharedGaps } from './gaps.ts';
import { reachOf, type Visit } from './reach.ts';

/** A line of a finding's stored evidence. */
export type EvidenceLine = [detail: string, note: string | null, source: string, lastSeen: number];
export type StoredComponent = [name: string, category: string];

interface InsightHit {
  insight: Insight;
  hit: Hit;
  urgency: number;
}

/** A finding's urgency is this plus its score, so that one index serves both. */
export const PRIORITY_URGENCY: Record<Priority, number> = { high: 3000, medium: 2000, low: 1000 };
/** Where a finding with no CVE sorts among those of its priority: below known-exploited ones. */
const UNSCORED = 60;
/** Less than a point of score, so that it only breaks ties. */
const BACKPORT_DISCOUNT = 0.5;
const MAX_EVIDENCE_LINES = 8;

export function priorityOfUrgency(urgency: number): Priority {
  return PRIORITIES.find((priority) => urgency >= PRIORITY_URGENCY[priority]) ?? 'low';
}

/** The strongest hit first. Ties go by text, so that the order of arrival plays no part. */
function strongestFirst(a: InsightHit, b: InsightHit): number {
  return (
    b.urgency - a.urgency ||
    a.hit.certainty.localeCompare(b.hit.certainty) ||
    Number(!a.hit.component) - Number(!b.hit.component) ||
    b.hit.seen.lastSeen - a.hit.seen.lastSeen ||
    a.hit.detail.localeCompare(b.hit.detail) ||
    a.hit.seen.source.localeCompare(b.hit.seen.source)
  );
}

function evidenceLines(hits: Hit[]): EvidenceLine[] {
  const distinct = groupBy(hits, ({ detail }) => detail).values();
  return [...distinct]
    .slice(0, MAX_EVIDENCE_LINES)
    .map(([{ detail, note, seen }]) => [detail, note ?? null, seen.source, seen.lastSeen]);
}

function componentsOf(hits: Hit[]): StoredComponent[] {
  const components = new Map<string, StoredComponent>();
  for (const { cve, component } of hits) {
    if (cve && component) components.set(component.name, [component.name, component.category]);
  }
  return [...components.values()];
}

/** A finding stays open while any of its evidence stands, and then shows only that. */
function mergeHits(all: Some<InsightHit>, visits: Visit[]): FindingFacts {
  const standing = all.filter(({ hit }) => hit.seen.endedAt === null);
  const shown = (standing.length > 0 ? standing : all).toSorted(strongestFirst);
  const { insight, hit, urgency } = shown[0] ?? all[0];
  const hits = shown.map((each) => each.hit);
  const firstSeen = Math.min(...all.map((each) => each.hit.seen.firstSeen));
  const reach =
    visits.length > 0
      ? reachOf(
          hits.map(({ seen }) => seen),
          visits,
        )
      : null;
  const gaps = sharedGaps(all.map((each) => each.hit.seen));
  const isMissed = standing.length > 0 && hits.every(({ seen }) => seen.missed);
  const missed = isMissed ? hit.seen.missed : undefined;
  const isConfirmed = hits.some(({ certainty }) => certainty === 'confirmed');
  const mayBeFixed = !isConfirmed && hit.cve?.score && hits.some(({ backported }) => backported);
  return {
    subject: hit.subject,
    insight: insight.id,
    priority: insight.priority,
    urgency: mayBeFixed ? urgency - BACKPORT_DISCOUNT : urgency,
    title: hit.title,
    cve: hit.cve?.id ?? null,
    score: hit.cve?.score ?? null,
    exploited: bit(hit.cve?.knownExploited ?? false),
    certainty: isConfirmed ? 'confirmed' : 'potential',
    // A flaw that a scanner proved is still mended by upgrading the software that has it.
    fix: (hits.find(({ component }) => component) ?? hit).fix,
    fixedIn: newestVersion(hits.map(({ fixedIn }) => fixedIn)),
    safeFrom: newestVersion(hits.map(({ safeFrom }) => safeFrom)),
    lastAffected: newestVersion(hits.map(({ lastAffected }) => lastAffected)),
    reach: reach && JSON.stringify(reach),
    firstSeen,
    lastSeen: Math.max(...hits.map(({ seen }) => seen.lastSeen)),
    since: Math.max(firstSeen, hit.since ?? 0),
    endedAt: standing.length > 0 ? null : Math.max(...hits.map(({ seen }) => seen.endedAt ?? 0)),
    superseded: bit(hits.some(({ isSuperseded }) => isSuperseded)),
    missedAt: missed?.at ?? null,
    missedBecause: missed?.because ?? null,
    gaps: gaps.length > 0 ? JSON.stringify(gaps) : null,
    components: JSON.stringify(componentsOf(hits)),
    evidence: JSON.stringify(evidenceLines(hits)),
  };
}

/** Runs the catalogue over one asset. The result depends on the evidence and on nothing else. */
export function assess(
  evidence: Evidence,
  visits: Visit[] = [],
): { checks: number[]; findings: FindingFacts[] } {
  const checks: number[] = [];
  const hits: InsightHit[] = [];
  for (const insight of catalogue) {
    const found = insight.check(evidence);
    if (found) checks.push(insight.id);
    for (const hit of found ?? []) {
      const urgency = PRIORITY_URGENCY[insight.priority] + (hit.cve?.score ?? UNSCORED);
      hits.push({ insight, hit, urgency });
    }
  }
  const bySubject = groupBy(hits, ({ hit }) => hit.subject);
  return { checks, findings: [...bySubject.values()].map((each) => mergeHits(each, visits)) };
}
