import { readCell } from '#contract/csv.ts';
import { MAX_BULK_ITEMS } from '#contract/limits.ts';
import { type TableLayout, type TableRow, tableRows } from '#server/importers/table.ts';
import { AppError, errorMessage, invalid } from '#server/platform/errors.ts';
import { openFile } from '#server/store/ingest/content.ts';

export const MAX_TABLE_BYTES = 8 * 1024 ** 2;

function refuse(problem: string): never {
  throw new Error(problem);
}

/** The rows of a CSV or xlsx file that is small enough to read within a request. */
export async function readTable<Column extends string>(
  file: { name: string; bytes: Uint8Array },
  layout: TableLayout<Column>,
): Promise<TableRow<Column>[]> {
  const rows: TableRow<Column>[] = [];
  try {
    for await (const row of tableRows(await openFile(file), layout, { warn: refuse })) {
      const get = (column: Column): string => readCell(row.get(column));
      if (rows.push({ ...row, get }) <= MAX_BULK_ITEMS) continue;
      const limit = MAX_BULK_ITEMS.toLocaleString('en');
      throw new AppError('too_large', `${file.name} holds more than ${limit} rows. Split it.`);
    }
  } catch (error) {
    if (error instanceof AppError) throw error;
    throw invalid(`${file.name} cannot be read as CSV or xlsx: ${errorMessage(error)}`);
  }
  // A workbook may hold notes or lists of choices on its other sheets.
  const headed = rows.filter(({ header }) => header !== null);
  if (rows.length === 0) throw invalid(`${file.name} holds no rows.`);
  return headed.length > 0 ? headed : rows;
}
