import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import type { LookAlikeRecord } from '#contract/routes/attack-surface/look-alikes.ts';
import {
  LOOK_ALIKE_REASON_LABELS,
  LOOK_ALIKE_SIGN_LABELS,
  type LookAlikeSign,
  type LookAlikeState,
} from '#contract/terms/look-alikes.ts';
import { Badge, type Tone } from '#src/ui/text/badge.tsx';
import { capitalize, revealHidden } from '#src/ui/text/format.ts';

type OfRow = { row: LookAlikeRecord };

const STATE_TONES: Record<LookAlikeState, Tone> = {
  new: 'accent',
  hostile: 'danger',
  harmless: 'neutral',
  ours: 'success',
};
const SIGN_TONES: Partial<Record<LookAlikeSign, Tone>> = {
  reached: 'danger',
  'our-trackers': 'warning',
  'loads-from-us': 'warning',
  'registered-lately': 'warning',
};

export const reasonsOf = (row: LookAlikeRecord): string[] =>
  row.reasons.map((reason) => LOOK_ALIKE_REASON_LABELS[reason]);

/** The name as browsers show it, in runs that are the brand's, differ from it, or are added to it. */
function runsOf({ name, unicodeName, spans, differing }: LookAlikeRecord) {
  const runs: { at: number; text: string; part: 'brand' | 'differs' | 'other' }[] = [];
  let at = 0;
  for (const character of unicodeName ?? name) {
    const position = at;
    const inBrand = spans.some(([start = 0, end = 0]) => position >= start && position < end);
    const around = inBrand ? 'brand' : 'other';
    const part = differing.includes(at) ? 'differs' : around;
    const last = runs.at(-1);
    if (last?.part === part) last.text += character;
    else runs.push({ at, text: character, part });
    at += character.length;
  }
  return runs;
}

export function MarkedName({ row }: OfRow): ReactNode {
  return (
    <bdi dir="ltr" className="font-mono wrap-anywhere">
      {runsOf(row).map(({ at, text, part }) =>
        part === 'differs' ? (
          <mark
            key={at}
            className="rounded-xs bg-current/15 font-semibold text-danger underline underline-offset-2"
          >
            {revealHidden(text)}
          </mark>
        ) : (
          <span key={at} className={clsx(part === 'brand' && 'font-semibold')}>
            {revealHidden(text)}
          </span>
        ),
      )}
    </bdi>
  );
}

export function StateBadge({ row }: OfRow): ReactNode {
  return <Badge tone={STATE_TONES[row.state]}>{capitalize(row.state)}</Badge>;
}

export function SignBadges({ row }: OfRow): ReactNode {
  if (row.signs.length === 0) return <span className="text-muted">None known</span>;
  return (
    <div className="flex flex-wrap gap-1">
      {row.signs.map(({ sign }) => (
        <Badge key={sign} tone={SIGN_TONES[sign]}>
          {LOOK_ALIKE_SIGN_LABELS[sign]}
        </Badge>
      ))}
    </div>
  );
}
