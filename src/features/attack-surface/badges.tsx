import { Flame, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { SurfaceSummary } from '#contract/routes/attack-surface/surfaces.ts';
import { type Certainty, type FindingStatus, STALE_AFTER_DAYS } from '#contract/terms/findings.ts';
import type { AssetPriority } from '#contract/terms/inventory.ts';
import { DAY_MS } from '#contract/time.ts';
import { Absent } from '#src/ui/layout/facts.tsx';
import { Badge, type Tone } from '#src/ui/text/badge.tsx';
import { capitalize, countOf, formatNumber } from '#src/ui/text/format.ts';
import { Time } from '#src/ui/text/time.tsx';

const URGENT_SCORE = 80;

export function ExploitedBadge({ short }: { short?: boolean }): ReactNode {
  return (
    <Badge tone="critical" icon={Flame} title="In CISA's Known Exploited Vulnerabilities catalogue">
      {short ? 'KEV' : 'Known exploited'}
    </Badge>
  );
}

/** Only a rating that moves a fix far is shown. */
export function CriticalityBadge({ criticality }: { criticality: AssetPriority }): ReactNode {
  if (criticality !== 'HIGH') return null;
  return <Badge title="Its priority in the inventory is High">Critical asset</Badge>;
}

export function CertaintyBadge({ certainty }: { certainty: Certainty }): ReactNode {
  if (certainty === 'confirmed') return <Badge tone="accent">Confirmed</Badge>;
  return <Badge title="Inferred, and not proved by a scanner">Potential</Badge>;
}

export const STATUSES: Record<FindingStatus, { label: string; tone: Tone }> = {
  open: { label: 'Open', tone: 'warning' },
  dismissed: { label: 'Dismissed', tone: 'neutral' },
  accepted: { label: 'Accepted', tone: 'neutral' },
  fixed: { label: 'Marked fixed', tone: 'success' },
  closed: { label: 'Closed by evidence', tone: 'success' },
  superseded: { label: 'Superseded by its expiry', tone: 'neutral' },
};

export function StatusBadge({ status }: { status: FindingStatus }): ReactNode {
  return <Badge tone={STATUSES[status].tone}>{STATUSES[status].label}</Badge>;
}

export function NotInLatestScanBadge(): ReactNode {
  return (
    <Badge icon={SearchX} title="A later scan of the host lacks it, but cannot prove a fix">
      Not in the latest scan
    </Badge>
  );
}

/** A priority score, with a bar that makes a column of them readable at a glance. */
export function Score({ score }: { score: number | null }): ReactNode {
  if (score === null) return <Absent />;
  return (
    <span className="inline-flex items-center gap-2 align-middle">
      <span className="w-6 text-right font-medium tabular-nums">{score}</span>
      <span aria-hidden className="h-1.5 w-10 overflow-hidden rounded-full bg-border print:hidden">
        <span
          className={`block h-full ${score >= URGENT_SCORE ? 'bg-severity-high' : 'bg-chart-6'}`}
          style={{ width: `${score}%` }}
        />
      </span>
    </span>
  );
}

export function CountLink({ count, to }: { count: number; to: string }): ReactNode {
  return (
    <Link className="link inline-block min-w-6" to={to}>
      {formatNumber(count)}
    </Link>
  );
}

function daysSince(time: string): number {
  return (Date.now() - Date.parse(time)) / DAY_MS;
}

function isOld(time: string): boolean {
  return daysSince(time) > STALE_AFTER_DAYS;
}

/** How old some evidence is, marked once it is stale. */
export function EvidenceAge({ time, stale }: { time: string; stale?: boolean }): ReactNode {
  const age = <Time value={time} age="only" />;
  if (!(stale ?? isOld(time))) return age;
  return <Badge tone="warning">Stale: {age}</Badge>;
}

/** Goes by the last scan where there was one: fresh DNS says nothing about old software. */
export function DataAge({
  scannedAt,
  evidenceAt,
}: Pick<SurfaceSummary, 'scannedAt' | 'evidenceAt'>): ReactNode {
  const time = scannedAt ?? evidenceAt;
  if (time === null) return <span className="text-muted">No data</span>;
  return (
    <span>
      {scannedAt ? 'Scanned' : 'Never scanned; other data'} <Time value={time} age="only" />{' '}
      {isOld(time) && <Badge tone="warning">Stale</Badge>}
    </span>
  );
}

export function Due({ time, prefix }: { time: string; prefix?: string }): ReactNode {
  const late = daysSince(time);
  if (late <= 0) {
    return (
      <>
        {prefix}
        <Time value={time} precision="day" />
      </>
    );
  }
  return (
    <span title={`Due ${time.slice(0, 10)}`} className="whitespace-nowrap text-danger">
      {countOf(Math.max(1, Math.floor(late)), 'day')} overdue
    </span>
  );
}

export function optionsOf(values: readonly string[]): { value: string; label: string }[] {
  return values.map((value) => ({ value, label: capitalize(value) }));
}

/** A probability as a percentage that never rounds to "never" or "certainly". */
export function formatChance(probability: number): string {
  if (probability < 0.001) return '<0.1%';
  return probability > 0.999 ? '>99.9%' : `${(probability * 100).toFixed(1)}%`;
}
