import type { Classification } from '#contract/classification.ts';
import { type Column, timeColumn } from '#src/ui/table/columns.tsx';
import { ValueTags } from './value-tags.tsx';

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

export function sourceColumn<Row extends { source: string[] }>(): Column<Row> {
  return { id: 'source', header: 'Source', value: (row) => row.source };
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
