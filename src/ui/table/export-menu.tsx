import { Download } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { toast } from 'sonner';
import { toDay } from '#contract/time.ts';
import { Button } from '#src/ui/controls/button.tsx';
import { Menu, MenuItem, MenuLabel } from '#src/ui/overlays/menu.tsx';
import { saveFile } from '#src/ui/save-file.ts';
import { countOf, errorMessage, type Noun } from '#src/ui/text/format.ts';
import type { Column } from './columns.tsx';
import { rowsToCsv, rowsToJson } from './rows.ts';

interface ExportMenuProps<Row> {
  name: string;
  noun: Noun;
  total: number;
  columns: readonly Column<Row>[];
  loadAll: () => Promise<readonly Row[]>;
}

function fileName(name: string, extension: string): string {
  const stem = name
    .toLowerCase()
    .replace(/[^a-z0-9.]+/g, '-')
    .slice(0, 100);
  return `${stem}-${toDay(Date.now())}.${extension}`;
}

/** Saves the whole filtered set: the columns as CSV, or the API's own records as JSON. */
export function ExportMenu<Row>({
  name,
  noun,
  total,
  columns,
  loadAll,
}: ExportMenuProps<Row>): ReactNode {
  const [busy, setBusy] = useState(false);

  async function save(format: 'csv' | 'json'): Promise<void> {
    setBusy(true);
    try {
      const rows = await loadAll();
      const text = await (format === 'csv' ? rowsToCsv : rowsToJson)(columns, rows);
      saveFile(new File([text], fileName(name, format)));
      toast.success(`Exported ${countOf(rows.length, noun)}`);
    } catch (error) {
      toast.error(`Nothing was exported. ${errorMessage(error)}`);
    }
    setBusy(false);
  }

  const trigger = (
    <Button variant="ghost" icon={Download} busy={busy} className="px-2!">
      Export
    </Button>
  );
  return (
    <Menu align="end" trigger={trigger}>
      <MenuLabel>{countOf(total, noun)}</MenuLabel>
      <MenuItem onSelect={() => save('csv')}>Export as CSV</MenuItem>
      <MenuItem onSelect={() => save('json')}>Export as JSON</MenuItem>
    </Menu>
  );
}
