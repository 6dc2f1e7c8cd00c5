import type { ReactNode } from 'react';
import type { SurfaceSummary } from '#contract/routes/attack-surface/surfaces.ts';
import { describeCoverage, type Standing } from '#contract/terms/coverage.ts';
import { STALE_AFTER_DAYS } from '#contract/terms/findings.ts';
import { Badge, type Tone } from '#src/ui/text/badge.tsx';

export const STANDING_WORDS: Record<Standing, { label: string; tone: Tone; meaning: string }> = {
  exposed: { label: 'Exposed', tone: 'danger', meaning: 'A high-priority finding is open.' },
  'too-little-data': {
    label: 'Too little data',
    tone: 'warning',
    meaning: 'Too few assets or checks had data for an all-clear.',
  },
  'data-too-old': {
    label: 'Data too old',
    tone: 'warning',
    meaning: `Too few assets were scanned in the last ${STALE_AFTER_DAYS} days for an all-clear.`,
  },
  'needs-attention': {
    label: 'Needs attention',
    tone: 'medium',
    meaning: 'A medium-priority finding is open.',
  },
  'nothing-urgent': {
    label: 'Nothing urgent found',
    tone: 'neutral',
    meaning: 'No high or medium-priority finding is open on the assets that were checked.',
  },
};

export function StandingBadge({ standing }: { standing: Standing }): ReactNode {
  return <Badge tone={STANDING_WORDS[standing].tone}>{STANDING_WORDS[standing].label}</Badge>;
}

/** A vendor's standing, what it means, and the coverage that it rests on. */
export function StandingNotice({ summary }: { summary: SurfaceSummary }): ReactNode {
  return (
    <section
      aria-label="Standing"
      className="flex flex-wrap items-center gap-x-3 gap-y-1 rounded-lg border px-4 py-3"
    >
      <StandingBadge standing={summary.standing} />
      <span>{STANDING_WORDS[summary.standing].meaning}</span>
      <span className="font-medium">{describeCoverage(summary.coverage)}</span>
    </section>
  );
}
