import { ChartColumn, Table2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Cell } from '#contract/csv.ts';
import { IconButton } from '#src/ui/controls/button.tsx';
import { Panel } from '#src/ui/layout/panel.tsx';
import { cellText } from '#src/ui/table/columns.tsx';
import '#src/ui/table/table.css';

export interface ChartData {
  headers: string[];
  rows: Cell[][];
}

interface TableProps extends ChartData {
  /** What choosing a mark does, for the keyboard. */
  onSelectRow?: (index: number) => void;
}

function ChartTable({
  title,
  headers,
  rows,
  onSelectRow,
}: TableProps & { title: string }): ReactNode {
  const alignOf = (column: number): string | undefined =>
    rows.some((row) => typeof row[column] === 'number') ? 'right' : undefined;
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- the keyboard must scroll it
    <div tabIndex={0} className="isolate max-h-64 overflow-auto rounded-b-[7px] [--header-top:0]">
      <table aria-label={title} className="data-table">
        <thead>
          <tr>
            {headers.map((header, column) => (
              <th key={header} scope="col" data-align={alignOf(column)}>
                {header}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={index}>
              {row.map((cell, column) => (
                <td key={column} data-align={typeof cell === 'number' ? 'right' : undefined}>
                  {column === 0 && onSelectRow ? (
                    <button
                      type="button"
                      className="row-link h-6"
                      onClick={() => onSelectRow(index)}
                    >
                      {cellText(cell)}
                    </button>
                  ) : (
                    cellText(cell)
                  )}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

interface ChartFrameProps {
  /** The question that the chart answers. */
  title: string;
  description?: ReactNode;
  actions?: ReactNode;
  table: TableProps;
  className?: string;
  children: ReactNode;
}

/** A panel around a chart, which can show the same data as a table. */
export function ChartFrame({ table, actions, children, ...panel }: ChartFrameProps): ReactNode {
  const [asTable, setAsTable] = useState(false);
  const toggle = table.rows.length > 0 && (
    <IconButton
      size="small"
      icon={asTable ? ChartColumn : Table2}
      label={asTable ? 'Show as a chart' : 'Show as a table'}
      onClick={() => setAsTable(!asTable)}
    />
  );
  return (
    <Panel
      {...panel}
      flush={asTable}
      actions={
        <>
          {!asTable && actions}
          {toggle}
        </>
      }
    >
      {asTable ? <ChartTable title={panel.title} {...table} /> : children}
    </Panel>
  );
}
