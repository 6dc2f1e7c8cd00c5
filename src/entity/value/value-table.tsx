import { type ReactNode, Suspense } from 'react';
import { useContributions, type ValueColumn } from '#src/entity/feature.ts';
import { Unseen } from '#src/ui/layout/states.tsx';
import type { Column, ExportedField } from '#src/ui/table/columns.tsx';
import type { TableOptions } from '#src/ui/table/data-table.tsx';
import { type Target, toTarget } from './target.ts';
import { ValueButtons } from './value-buttons.tsx';

export interface ValueTableOptions<Row> extends TableOptions<Row> {
  name?: string;
  /**
   * The value that a row stands for, if any. The table then offers the actions on values for a
   * selection, and gains the columns that features contribute, after its first.
   */
  rowValue?: (row: Row) => string | Target | null;
}

type TargetsOf<Row> = (rows: readonly Row[]) => Target[];

function distinctTargets<Row>(rowValue: (row: Row) => string | Target | null): TargetsOf<Row> {
  return (rows) => {
    const targets = rows
      .flatMap((row) => rowValue(row) ?? [])
      .map((value) => (typeof value === 'string' ? toTarget(value) : value));
    return [...new Map(targets.map((target) => [target.text, target])).values()];
  };
}

function contributedColumn<Row>(column: ValueColumn, targetsOf: TargetsOf<Row>): Column<Row> {
  const { id, header, types, Cell } = column;
  const valuesOf = (rows: readonly Row[]): string[] =>
    targetsOf(rows).flatMap(({ text, type }) => (type && types.includes(type) ? [text] : []));
  let pageValues: string[] | undefined;

  function cell(row: Row, page: readonly Row[]): ReactNode {
    const [value] = valuesOf([row]);
    pageValues ??= valuesOf(page);
    return (
      <Suspense fallback={<Unseen />}>{value && <Cell value={value} page={pageValues} />}</Suspense>
    );
  }

  async function fetchFields(rows: readonly Row[]): Promise<ExportedField<Row>[]> {
    const values = valuesOf(rows);
    const fields = values.length > 0 ? await column.fetchFields(values) : [];
    return fields.map((field) => ({
      ...field,
      value: (row) => valuesOf([row]).map(field.value)[0],
    }));
  }
  return { id, header, cell, fetchFields, visible: (page) => valuesOf(page).length > 0 };
}

/** The columns and bulk actions of a table, with those that its `rowValue` brings. */
export function useValueTable<Row>(
  options: ValueTableOptions<Row>,
): Pick<TableOptions<Row>, 'columns' | 'bulkActions'> {
  const { name = '', rowValue, columns, bulkActions } = options;
  const contributed = useContributions('valueColumns');
  if (!rowValue) return { columns, bulkActions };

  const targetsOf = distinctTargets(rowValue);
  const added = contributed
    .filter((column) => column.tables?.includes(name) ?? true)
    .map((column) => contributedColumn(column, targetsOf));
  return {
    columns: columns.toSpliced(1, 0, ...added),
    bulkActions(selection) {
      const targets = targetsOf(selection.rows);
      return (
        <>
          {targets.length > 0 && <ValueButtons targets={targets} />}
          {bulkActions?.(selection)}
        </>
      );
    },
  };
}
