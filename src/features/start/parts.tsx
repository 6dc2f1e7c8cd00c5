import type { ReactNode } from 'react';
import { Waiting } from '#src/ui/layout/panel-parts.tsx';

/** Stands for a fact that is not there, which must not look like a good one. */
export function Unknown({
  isAwaited,
  text = 'Not checked',
}: {
  isAwaited: boolean;
  text?: string;
}): ReactNode {
  return isAwaited ? <Waiting /> : <span className="text-muted">{text}</span>;
}

interface BriefTableProps<Row> {
  label: string;
  rows: Row[];
  /** The first names the row. */
  columns: [header: string, cell: (row: Row) => ReactNode][];
}

/** A few rows in a flush panel. On a phone each row becomes a block of labelled lines. */
export function BriefTable<Row extends { name: string }>({
  label,
  rows,
  columns,
}: BriefTableProps<Row>): ReactNode {
  return (
    <table aria-label={label} className="w-full table-fixed text-left">
      <thead className="text-xs text-muted max-sm:sr-only">
        <tr>
          {columns.map(([header]) => (
            <th key={header} className="pt-2 pb-1 pr-4 font-normal first:w-[34%] first:pl-4">
              {header}
            </th>
          ))}
        </tr>
      </thead>
      <tbody className="divide-y">
        {rows.map((row) => (
          <tr key={row.name} className="max-sm:block max-sm:px-4 max-sm:py-2">
            {columns.map(([header, cell], index) => (
              <td
                key={header}
                className="wrap-anywhere max-sm:flex sm:h-9 sm:py-1.5 sm:pr-4 sm:first:pl-4"
              >
                {index > 0 && (
                  <span aria-hidden className="w-24 shrink-0 text-muted sm:hidden">
                    {header}
                  </span>
                )}
                <div className="min-w-0">{cell(row)}</div>
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
