import { FileUp } from 'lucide-react';
import { type ChangeEvent, type ReactNode, useRef } from 'react';
import { Link } from 'react-router';
import { pages } from '#contract/pages.ts';
import { useRefresh } from '#src/api/hooks.ts';
import { useDenied } from '#src/api/session.ts';
import { Button } from '#src/ui/controls/button.tsx';
import { UploadRow } from './upload-row.tsx';
import { addUploads, startUpload, type Upload, useUploads } from './uploads.ts';

export function UploadArea(): ReactNode {
  const picker = useRef<HTMLInputElement>(null);
  const denied = useDenied('analyst');
  const refresh = useRefresh();
  const uploads = useUploads();
  const ready = uploads.filter((upload) => upload.stage.name === 'ready');
  const start = (upload: Upload): void => void startUpload(upload).then(refresh);

  function onPick({ target }: ChangeEvent<HTMLInputElement>): void {
    addUploads([...(target.files ?? [])]);
    // Lets the same file be chosen again.
    target.value = '';
  }

  return (
    <section aria-label="Upload" className="flex flex-col gap-3">
      <div className="flex flex-wrap items-center gap-4 rounded-lg border border-dashed border-control bg-surface-sunken p-5">
        <span className="grid size-9 place-items-center rounded-lg bg-accent-soft text-accent max-sm:hidden">
          <FileUp />
        </span>
        <div className="min-w-48 flex-1">
          <p className="text-base font-medium">Drop logs, scans or reports anywhere on the page</p>
          <p className="text-muted">
            Plain or compressed. The{' '}
            <Link to={pages.data('formats')} className="link">
              format
            </Link>{' '}
            is told from the content, and importing a file twice changes nothing.
          </p>
        </div>
        <input
          ref={picker}
          type="file"
          multiple
          hidden
          aria-label="Files to import"
          onChange={onPick}
        />
        <Button
          variant={ready.length > 0 ? 'secondary' : 'primary'}
          disabledReason={denied}
          onClick={() => picker.current?.click()}
        >
          Choose files
        </Button>
        {ready.length > 1 && (
          <Button variant="primary" onClick={() => ready.forEach(start)}>
            Import all {ready.length}
          </Button>
        )}
      </div>
      <ul
        aria-label="Chosen files"
        aria-live="polite"
        className="divide-y rounded-lg border empty:hidden"
      >
        {uploads.map((upload) => (
          <UploadRow
            key={upload.id}
            upload={upload}
            alone={ready.length === 1}
            onStart={() => start(upload)}
          />
        ))}
      </ul>
    </section>
  );
}
