import {
  ChevronDown,
  ChevronsUp,
  ChevronUp,
  CircleDashed,
  Equal,
  Info,
  type LucideIcon,
  OctagonAlert,
  ShieldCheck,
  TriangleAlert,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { Classification } from '#contract/terms/classification.ts';
import { Badge, type Tone } from './badge.tsx';

interface Look {
  label: string;
  tone: Tone;
  icon: LucideIcon;
}

export const VERDICTS: Record<Classification, Look> = {
  malicious: { label: 'Malicious', tone: 'danger', icon: OctagonAlert },
  suspicious: { label: 'Suspicious', tone: 'warning', icon: TriangleAlert },
  non_malicious: { label: 'Non-malicious', tone: 'success', icon: ShieldCheck },
  '': { label: 'Unclassified', tone: 'neutral', icon: CircleDashed },
};

const SEVERITIES = {
  critical: { label: 'Critical', tone: 'critical', icon: ChevronsUp },
  high: { label: 'High', tone: 'high', icon: ChevronUp },
  medium: { label: 'Medium', tone: 'medium', icon: Equal },
  low: { label: 'Low', tone: 'low', icon: ChevronDown },
  info: { label: 'Info', tone: 'neutral', icon: Info },
} satisfies Record<string, Look>;

/** `children` replaces the usual word. */
export function VerdictBadge(props: { verdict: Classification; children?: ReactNode }): ReactNode {
  const { label, ...look } = VERDICTS[props.verdict];
  return <Badge {...look}>{props.children ?? label}</Badge>;
}

/** A verdict rests on intelligence too, so its absence is "Unknown" and not "Unclassified". */
export function verdictLabel(verdict: Classification = ''): string {
  return verdict ? VERDICTS[verdict].label : 'Unknown';
}

export function OverallVerdictBadge({ verdict = '' }: { verdict?: Classification }): ReactNode {
  return <VerdictBadge verdict={verdict}>{verdictLabel(verdict)}</VerdictBadge>;
}

interface SeverityBadgeProps {
  severity: keyof typeof SEVERITIES;
  /** Replaces the usual word. */
  children?: ReactNode;
}

export function SeverityBadge({ severity, children }: SeverityBadgeProps): ReactNode {
  const { label, ...look } = SEVERITIES[severity];
  return <Badge {...look}>{children ?? label}</Badge>;
}
