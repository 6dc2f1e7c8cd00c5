import { clsx } from 'clsx';
import {
  Check,
  CircleAlert,
  CircleDashed,
  Clock,
  KeyRound,
  LoaderCircle,
  type LucideIcon,
  Minus,
  Scissors,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { ProviderAnswer } from '#contract/routes/data/live.ts';
import type { AnswerState } from '#contract/terms/live.ts';
import { countOf, formatAge } from '#src/ui/text/format.ts';

const WORKING = { Icon: LoaderCircle, label: 'Asking…', color: 'text-muted' };

const LOOKS: Record<AnswerState, { Icon: LucideIcon; label: string; color: string }> = {
  queued: WORKING,
  asking: WORKING,
  storing: WORKING,
  found: { Icon: Check, label: 'Found', color: 'text-success' },
  empty: { Icon: Minus, label: 'Nothing known', color: 'text-muted' },
  'cut-short': { Icon: Scissors, label: 'Cut short', color: 'text-warning' },
  'rate-limited': { Icon: Clock, label: 'Rate-limited', color: 'text-warning' },
  'needs-key': { Icon: KeyRound, label: 'Needs a key', color: 'text-warning' },
  failed: { Icon: CircleAlert, label: 'Failed', color: 'text-danger' },
  'not-asked': { Icon: CircleDashed, label: 'Not asked', color: 'text-muted' },
};

export function describeWait(expectedAt: string): string {
  const age = formatAge(Date.parse(expectedAt));
  return age === 'just now' ? 'within a minute' : age;
}

function describe({ state, records, expectedAt }: ProviderAnswer): string {
  if (state === 'queued' && expectedAt) return `Queued, ${describeWait(expectedAt)}`;
  return state === 'found' ? countOf(records, 'record') : LOOKS[state].label;
}

export function AnswerChip({ answer }: { answer: ProviderAnswer }): ReactNode {
  const { state, label, subject, answeredAt, expectedAt } = answer;
  const { Icon, color } = state === 'queued' && expectedAt ? LOOKS['rate-limited'] : LOOKS[state];
  const isTrouble = color !== 'text-muted' && state !== 'found';
  const title = answeredAt && `Asked about ${subject} ${formatAge(Date.parse(answeredAt))}`;
  return (
    <li title={title ?? undefined} className="flex h-6 items-center gap-1.5 whitespace-nowrap">
      <Icon className={clsx('size-3.5', color, Icon === LoaderCircle && 'animate-spin')} />
      <span className="font-medium">{label}</span>{' '}
      <span className={isTrouble ? color : 'text-muted'}>{describe(answer)}</span>
    </li>
  );
}
