import { type Tlp, tlpLabel } from '#contract/terms/intel.ts';
import type { Column } from '#src/ui/table/columns.tsx';
import { TlpBadge } from '#src/ui/text/tlp.tsx';

/** Shown where a row is marked. As a column of its own, the marking goes into the table's exports. */
export function tlpColumn<Row>(markingOf: (row: Row) => Tlp | null | undefined): Column<Row> {
  return {
    id: 'tlp',
    header: 'TLP',
    value(row) {
      const tlp = markingOf(row);
      return tlp && tlpLabel(tlp);
    },
    cell: (row) => <TlpBadge tlp={markingOf(row)} />,
    visible: (page) => page.some(markingOf),
  };
}
