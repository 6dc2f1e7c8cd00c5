import type { ReactNode } from 'react';
import type { Health } from '#contract/terms/live.ts';
import { Badge, type Tone } from '#src/ui/text/badge.tsx';

const LOOKS: Record<Health, { label: string; tone?: Tone }> = {
  off: { label: 'Off' },
  held: { label: 'Not allowed' },
  unused: { label: 'Not used yet' },
  'needs-key': { label: 'Needs a key', tone: 'warning' },
  running: { label: 'Updating', tone: 'accent' },
  ok: { label: 'Working', tone: 'success' },
  stale: { label: 'Stale', tone: 'warning' },
  failing: { label: 'Failing', tone: 'danger' },
};

export function HealthBadge({ health }: { health: Health }): ReactNode {
  const { label, tone } = LOOKS[health];
  return tone ? <Badge tone={tone}>{label}</Badge> : <span className="text-muted">{label}</span>;
}
