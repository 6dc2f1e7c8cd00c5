import {
  Ban,
  Eye,
  type LucideIcon,
  Radar,
  RadioTower,
  Rss,
  ShieldAlert,
  SpellCheck,
  Wrench,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { ALERT_KIND_LABELS, type AlertKind } from '#contract/terms/alerts.ts';

const LOOKS: Record<AlertKind, { Icon: LucideIcon; color: string }> = {
  monitor: { Icon: Eye, color: 'text-muted' },
  match: { Icon: Radar, color: 'text-danger' },
  finding: { Icon: ShieldAlert, color: 'text-danger' },
  'look-alike': { Icon: SpellCheck, color: 'text-warning' },
  fix: { Icon: Wrench, color: 'text-warning' },
  sensor: { Icon: RadioTower, color: 'text-warning' },
  feed: { Icon: Rss, color: 'text-warning' },
  list: { Icon: Ban, color: 'text-warning' },
};

export function KindIcon({ kind }: { kind: AlertKind }): ReactNode {
  const { Icon, color } = LOOKS[kind];
  return (
    <span title={ALERT_KIND_LABELS[kind]} className={`flex h-5 shrink-0 items-center ${color}`}>
      <Icon />
      <span className="sr-only">{ALERT_KIND_LABELS[kind]}:</span>
    </span>
  );
}
