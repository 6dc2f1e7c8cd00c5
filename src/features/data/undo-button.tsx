import { Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ImportRecord } from '#contract/routes/data/data.ts';
import { UNDO_DAYS } from '#contract/terms/sources.ts';
import { useEdit } from '#src/api/hooks.ts';
import { useDenied } from '#src/api/session.ts';
import { Button } from '#src/ui/controls/button.tsx';
import { useConfirm } from '#src/ui/overlays/confirm.tsx';
import { countOf } from '#src/ui/text/format.ts';
import { isActive } from './import-status.tsx';
import { noteUndone } from './uploads.ts';

interface UndoButtonProps {
  record: ImportRecord;
  /** How many files its batch has, to undo them all. */
  files?: number;
  size?: 'small';
}

const TOO_OLD = `It is over ${UNDO_DAYS} days old, or from an earlier version`;

export function UndoButton({ record, files, size }: UndoButtonProps): ReactNode {
  const undo = useEdit('DELETE /api/v1/imports/:id', 'Undone');
  const confirm = useConfirm();
  const denied = useDenied('analyst');
  const batch = files !== undefined;
  const storedNothing = record.state === 'failed' && record.format === null;
  if (isActive(record) || ((record.state === 'undone' || storedNothing) && !batch)) return null;

  const ask = (): void =>
    confirm({
      title: batch
        ? `Undo the import of ${countOf(files, 'file')}?`
        : `Undo the import of ${record.file}?`,
      body: 'Its data goes, with the matches, assets, findings and open alerts that rest on it. What other imports also supplied stays, and so do your team’s decisions.',
      action: batch ? 'Undo all' : 'Undo import',
      run: async () => noteUndone(await undo.submit({ id: record.id, batch }), batch),
    });
  return (
    <Button
      icon={Undo2}
      size={size}
      disabledReason={denied || (!record.undoable && !batch && TOO_OLD)}
      onClick={ask}
    >
      {batch ? `Undo all ${files}` : 'Undo'}
    </Button>
  );
}
