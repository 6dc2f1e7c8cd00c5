import { Radar, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { pages } from '#contract/pages.ts';
import type { IndicatorRow } from '#contract/routes/intel/intel-fields.ts';
import { describeMachine } from '#contract/terms/events.ts';
import {
  INDICATOR_LABELS,
  type IndicatorType,
  isRestricted,
  type Tlp,
  tlpLabel,
} from '#contract/terms/intel.ts';
import { ValueLink } from '#src/entity/value/value-link.tsx';
import { type Column, timeColumn, proseColumn } from '#src/ui/table/columns.tsx';
import type { Filter } from '#src/ui/table/table-state.ts';
import { Badge } from '#src/ui/text/badge.tsx';
import { countOf } from '#src/ui/text/format.ts';
import { Time } from '#src/ui/text/time.tsx';
import { TlpBadge } from '#src/ui/text/tlp.tsx';
import { Clipped, describeMachines, StatusBadge } from '../marks.tsx';

const PLAIN_TYPES: IndicatorType[] = ['pdb_path', 'certificate_serial', 'other'];

export const lookupValue = ({ type, value }: IndicatorRow): string | null =>
  PLAIN_TYPES.includes(type) ? null : value;

function Indicator({ row, tlp }: { row: IndicatorRow; tlp: Tlp | null }): ReactNode {
  const { value, warnings, status } = row;
  const marks = (
    <>
      <StatusBadge status={status} discount={row.discount} />
      {row.tlp !== tlp && isRestricted(row.tlp) && <TlpBadge tlp={row.tlp} />}
      {warnings.length > 0 && (
        <Badge tone="warning" icon={TriangleAlert} title={warnings.join(', ')}>
          Warning list
        </Badge>
      )}
    </>
  );
  if (lookupValue(row)) {
    return <ValueLink value={value} mark={marks} common={status !== 'current'} />;
  }
  return (
    <span className="flex items-center gap-1.5 font-mono">
      <Clipped width="max-w-96">{value}</Clipped> {marks}
    </span>
  );
}

type Seen = Pick<IndicatorRow, 'match' | 'checkable'> & { checkNote?: string | null };

export function SeenCell({ row: { match, checkable, checkNote } }: { row: Seen }): ReactNode {
  if (!match) {
    return (
      <span className="text-muted" title={checkNote ?? undefined}>
        {checkable ? '–' : 'Not checked'}
      </span>
    );
  }
  const { id, machineCount, namedMachines, rank, state, lastSeen } = match;
  const isUrgent = rank === 'high' && state !== 'dismissed';
  return (
    <Link
      to={pages.match(id)}
      className="flex items-center gap-x-2 py-0.5 hover:underline in-data-tight:flex-wrap"
    >
      <Badge
        tone={isUrgent ? 'danger' : 'neutral'}
        icon={Radar}
        title={describeMachines(namedMachines, machineCount)}
      >
        {machineCount > 0 ? countOf(machineCount, 'machine') : 'In logs'}
      </Badge>
      <Time value={lastSeen} precision="day" />
    </Link>
  );
}

export function seenText({ match, checkable }: Seen): string {
  if (!match) return checkable ? '' : 'Not checked';
  return [
    `${match.firstSeen} to ${match.lastSeen}`,
    ...match.namedMachines.map(describeMachine),
  ].join('; ');
}

/** What the tables of an article and of a profile share. `tlp` is the marking that the page shows. */
export function indicatorTable(tlp: Tlp | null, more: Column<IndicatorRow>[] = []) {
  const columns: Column<IndicatorRow>[] = [
    {
      id: 'value',
      header: 'Indicator',
      value: (row) => row.value,
      cell: (row) => <Indicator row={row} tlp={tlp} />,
      sort: 'asc',
    },
    { id: 'type', header: 'Type', value: (row) => INDICATOR_LABELS[row.type], sort: 'asc' },
    {
      id: 'seen',
      header: 'Last seen here',
      value: seenText,
      cell: (row) => <SeenCell row={row} />,
      sort: 'desc',
    },
    proseColumn('note', 'Note', (row) => row.note, {
      visible: (page) => page.some((row) => row.note),
    }),
    timeColumn('firstSeen', 'Reported', (row) => row.firstSeen, { precision: 'day' }),
    timeColumn('validUntil', 'Valid until', (row) => row.validUntil, {
      precision: 'day',
      sort: undefined,
      visible: (page) => page.some((row) => row.validUntil),
    }),
    ...more,
    { id: 'heading', header: 'Heading', value: (row) => row.heading, visible: false },
    { id: 'status', header: 'Status', value: (row) => row.status, visible: false },
    { id: 'discount', header: 'Not counted', value: (row) => row.discount?.why, visible: false },
    { id: 'warnings', header: 'Warning lists', value: (row) => row.warnings, visible: false },
    { id: 'tlp', header: 'TLP', value: (row) => row.tlp && tlpLabel(row.tlp), visible: false },
  ];
  return {
    noun: 'indicator',
    columns,
    rowId: (row: IndicatorRow) => `${row.type} ${row.value}`,
    rowValue: lookupValue,
    exportInput: { allNames: true },
    sort: { by: 'seen', order: 'desc' },
  } as const;
}

export function indicatorFilters(types: { type: IndicatorType; count: number }[]): Filter[] {
  const options = types.map(({ type, count }) => ({
    value: type,
    label: INDICATOR_LABELS[type],
    count,
  }));
  return [
    { name: 'types', label: 'Type', multiple: true, options },
    { name: 'seen', label: 'Seen here', options: [{ value: 'true', label: 'Yes' }] },
  ];
}
