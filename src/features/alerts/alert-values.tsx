import type { ReactNode } from 'react';
import type { Alert } from '#contract/routes/casework/alerts.ts';
import { readValue } from '#contract/values/values.ts';
import { ValueLink } from '#src/entity/value/value-link.tsx';
import { Absent } from '#src/ui/layout/facts.tsx';
import { revealHidden } from '#src/ui/text/format.ts';

const MOST_IN_ROW = 2;

interface Props {
  alert: Alert;
  side: 'before' | 'after';
  /** Every value, in full. */
  full?: boolean;
}

/** One side of a change. Values that the other side lacks come first. */
export function AlertValues({ alert, side, full }: Props): ReactNode {
  const other = alert[side === 'before' ? 'after' : 'before'];
  const values = alert[side].toSorted(
    (a, b) => Number(other.includes(a)) - Number(other.includes(b)),
  );
  if (values.length === 0) return <Absent />;
  const shown = full ? values : values.slice(0, MOST_IN_ROW);

  function draw(value: string): ReactNode {
    if (alert.content === 'text' && readValue(value)?.type !== 'cve') {
      return <div className={full ? undefined : 'max-w-64 truncate'}>{revealHidden(value)}</div>;
    }
    const kind = alert.content === 'certificates' ? 'certificate' : undefined;
    return <ValueLink value={value} kind={kind} full={full} />;
  }
  return (
    <ul className={full ? 'wrap-anywhere' : 'py-1'}>
      {shown.map((value) => (
        <li key={value}>{draw(value)}</li>
      ))}
      {values.length > shown.length && (
        <li className="text-xs text-muted">and {values.length - shown.length} more</li>
      )}
    </ul>
  );
}
