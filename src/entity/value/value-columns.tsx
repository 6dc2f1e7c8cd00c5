import type { ReactNode } from 'react';
import type { Classification } from '#contract/terms/classification.ts';
import { Button } from '#src/ui/controls/button.tsx';
import { Popover } from '#src/ui/overlays/popover.tsx';
import { type Column, timeColumn } from '#src/ui/table/columns.tsx';
import { ValueLink } from './value-link.tsx';
import { ValueTags } from './value-tags.tsx';

/** A row's own value, which pivots. Sortable, as `value`. */
export const valueColumn: Column<{ value: string }> = {
  id: 'value',
  header: 'Value',
  value: (row) => row.value,
  cell: (row) => <ValueLink value={row.value} />,
  sort: 'asc',
};

interface Seen {
  firstSeen: string | null;
  lastSeen: string | null;
}

/** Sortable, as `firstSeen` and `lastSeen`. */
export function seenColumns<Row extends Seen>(): Column<Row>[] {
  return [
    timeColumn('firstSeen', 'First seen', (row) => row.firstSeen, { precision: 'second' }),
    timeColumn('lastSeen', 'Last seen', (row) => row.lastSeen, { precision: 'second' }),
  ];
}

const SOURCES_WIDTH = 20;

/** Every source if they are short; else the first, and the others behind a count. */
function Sources({ names }: { names: string[] }): ReactNode {
  const all = names.join(', ');
  if (names.length < 2 || all.length <= SOURCES_WIDTH) return all;
  const trigger = (
    <Button
      variant="ghost"
      size="small"
      title={all}
      className="px-1!"
      aria-label={`Sources: ${all}`}
    >
      +{names.length - 1}
    </Button>
  );
  return (
    <span className="flex items-center gap-0.5 whitespace-nowrap">
      {names[0]}
      <Popover trigger={trigger} label="Sources" align="end">
        <p className="text-xs text-muted">Seen by</p>
        {all}
      </Popover>
    </span>
  );
}

export function sourceColumn<Row extends { source: string[] }>(): Column<Row> {
  return {
    id: 'source',
    header: 'Source',
    value: (row) => row.source,
    cell: (row) => <Sources names={row.source} />,
  };
}

interface Judged {
  classification: Classification;
  tags: string[];
}

/** Editable tags. The classification is only exported, since `ValueLink` draws it. */
export function verdictColumns<Row extends Judged>(
  valueOf: (row: Row) => string | null,
): Column<Row>[] {
  return [
    {
      id: 'classification',
      header: 'Classification',
      value: (row) => row.classification,
      visible: false,
    },
    {
      id: 'tags',
      header: 'Tags',
      value: (row) => row.tags,
      cell(row) {
        const value = valueOf(row);
        return value && <ValueTags compact value={value} tags={row.tags} />;
      },
    },
  ];
}
