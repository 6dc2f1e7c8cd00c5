import { FileUp } from 'lucide-react';
import { type ChangeEvent, type ReactNode, useRef, useState } from 'react';
import { Link } from 'react-router';
import { pages } from '#contract/pages.ts';
import { useRefreshAfter } from '#src/api/hooks.ts';
import { useDenied } from '#src/api/session.ts';
import { Button } from '#src/ui/controls/button.tsx';
import { formatNumber } from '#src/ui/text/format.ts';
import { addUploads, startUploads } from './upload-queue.ts';
import { UploadRow } from './upload-row.tsx';
import { problemsFirst, standingOf, UploadSummary } from './upload-summary.tsx';
import { type Upload, useUploads } from './uploads.ts';

const FIRST_ROWS = 10;
const MORE_ROWS = 50;

function ChosenFiles({ uploads, isAlone }: { uploads: Upload[]; isAlone: boolean }): ReactNode {
  const [shown, setShown] = useState(FIRST_ROWS);
  const hidden = uploads.length - shown;
  return (
    <div className="rounded-lg border">
      {uploads.length > 1 && <UploadSummary uploads={uploads} />}
      <ul
        aria-label="Chosen files"
        aria-live={uploads.length > 1 ? 'off' : 'polite'}
        className="divide-y"
      >
        {problemsFirst(uploads)
          .slice(0, shown)
          .map((upload) => (
            <UploadRow
              key={upload.id}
              upload={upload}
              alone={isAlone}
              onStart={() => startUploads([upload])}
            />
          ))}
      </ul>
      {hidden > 0 && (
        <div className="border-t p-1.5 text-center">
          <Button variant="ghost" onClick={() => setShown(shown + MORE_ROWS)}>
            Show more of the other {formatNumber(hidden)}
          </Button>
        </div>
      )}
    </div>
  );
}

export function UploadArea(): ReactNode {
  const picker = useRef<HTMLInputElement>(null);
  const denied = useDenied('analyst');
  const uploads = useUploads();
  const ready = uploads.filter((upload) => upload.stage.name === 'ready');
  const isDetecting = uploads.some(({ stage }) => stage.name === 'detecting');
  // Once when the server has the files, which lists them below, and once when it has finished.
  useRefreshAfter(uploads.some(({ stage }) => ['waiting', 'sending'].includes(stage.name)));
  useRefreshAfter(uploads.some((upload) => standingOf(upload) === 'underWay'));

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
        {ready.length > 1 && !isDetecting && (
          <Button variant="primary" onClick={() => startUploads(ready)}>
            Import all {formatNumber(ready.length)}
          </Button>
        )}
      </div>
      {uploads.length > 0 && <ChosenFiles uploads={uploads} isAlone={ready.length === 1} />}
    </section>
  );
}
