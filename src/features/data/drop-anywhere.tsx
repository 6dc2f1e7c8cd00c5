import { clsx } from 'clsx';
import { FileUp } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { useNavigate } from 'react-router';
import { pages } from '#contract/pages.ts';
import { droppedFiles } from './dropped-files.ts';
import { addUploads } from './upload-queue.ts';

/** A dialog, a file field or a page's own drop target keeps the files that are meant for it. */
function isOurs(event: DragEvent): boolean {
  const isTaken = event.defaultPrevented || document.querySelector('[role=dialog]') !== null;
  const isField = event.target instanceof HTMLInputElement && event.target.type === 'file';
  return !isTaken && !isField && (event.dataTransfer?.types.includes('Files') ?? false);
}

/** Takes files that are dropped on any page to the data page, where their import is confirmed. */
export function DropAnywhere(): ReactNode {
  const navigate = useNavigate();
  const [dragging, setDragging] = useState(false);

  useEffect(() => {
    function onDrag(event: DragEvent): void {
      const ours = isOurs(event);
      setDragging(ours && event.type === 'dragover');
      if (ours) event.preventDefault();
      if (!ours || event.type !== 'drop') return;
      if (event.dataTransfer) void droppedFiles(event.dataTransfer).then(addUploads);
      if (location.pathname !== pages.data()) void navigate(pages.data());
    }

    const listening = new AbortController();
    const { signal } = listening;
    addEventListener('dragover', onDrag, { signal });
    addEventListener('drop', onDrag, { signal });
    addEventListener('dragleave', (event) => event.relatedTarget ?? setDragging(false), { signal });
    return () => listening.abort();
  }, [navigate]);

  if (!dragging) return null;
  return (
    <div
      className={clsx(
        'pointer-events-none fixed inset-2 z-50 flex items-center justify-center',
        'gap-2 rounded-xl border-2 border-dashed border-accent bg-accent-soft/90',
        'text-lg font-medium text-accent',
      )}
    >
      <FileUp />
      Drop to import
    </div>
  );
}
