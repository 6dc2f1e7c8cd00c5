import type { ReactNode } from 'react';
import type { Alert } from '#contract/routes/casework/alerts.ts';
import { readValue } from '#contract/values/values.ts';
import { MachineLink } from '#src/entity/machine/machine-link.tsx';
import { ValueLink } from '#src/entity/value/value-link.tsx';
import { Absent } from '#src/ui/layout/facts.tsx';
import { formatNumber, revealHidden } from '#src/ui/text/format.ts';

const MOST_IN_ROW = 2;
const MOST_IN_DIALOG = 50;

interface Props {
  alert: Alert;
  side: 'before' | 'after';
  /** Many values, each in full. */
  full?: boolean;
}

/** One side of a change. Values that the other side lacks come first. */
export function AlertValues({ alert, side, full }: Props): ReactNode {
  const other = new Set(alert[side === 'before' ? 'after' : 'before']);
  const values = alert[side].toSorted((a, b) => Number(other.has(a)) - Number(other.has(b)));
  if (values.length === 0) return <Absent />;
  const shown = values.slice(0, full ? MOST_IN_DIALOG : MOST_IN_ROW);

  function draw(value: string): ReactNode {
    if (alert.content === 'text' && readValue(value)?.type !== 'cve') {
      return <div className={full ? undefined : 'max-w-64 truncate'}>{revealHidden(value)}</div>;
    }
    // Several devices may have held the address in turn.
    const devices = alert.namedMachines?.filter(({ address }) => address === value) ?? [];
    if (devices.length > 0) {
      return devices.map(({ firstSeen }) => (
        <div key={firstSeen}>
          <MachineLink address={value} at={firstSeen} />
        </div>
      ));
    }
    const kind = alert.content === 'certificates' ? 'certificate' : undefined;
    return <ValueLink value={value} kind={kind} full={full} />;
  }
  return (
    <ul className={full ? 'max-h-64 overflow-y-auto wrap-anywhere' : 'py-1'}>
      {shown.map((value) => (
        <li key={value}>{draw(value)}</li>
      ))}
      {values.length > shown.length && (
        <li className="text-xs text-muted">
          and {formatNumber(values.length - shown.length)} more
        </li>
      )}
    </ul>
  );
}
