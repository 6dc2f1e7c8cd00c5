import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Button } from '#src/ui/controls/button.tsx';
import { countOf, formatNumber } from '#src/ui/text/format.ts';
import { Progress } from '#src/ui/text/progress.tsx';
import { hasWarnings, isActive } from './import-status.tsx';
import { UndoButton } from './undo-button.tsx';
import { stopUploads } from './upload-queue.ts';
import { dismissUploads, type Upload } from './uploads.ts';

/** Where a file stands, in the order in which files are listed: what needs attention is first. */
const STANDINGS = {
  failed: { label: 'failed', color: 'text-danger' },
  cancelled: { label: 'cancelled', color: 'text-warning' },
  warned: { label: 'imported with warnings', color: 'text-warning' },
  detecting: { label: 'being read', color: '' },
  ready: { label: 'ready to import', color: '' },
  underWay: { label: 'under way', color: '' },
  imported: { label: 'imported', color: '' },
  undone: { label: 'undone', color: '' },
};
type Standing = keyof typeof STANDINGS;
const ORDER = Object.keys(STANDINGS) as Standing[];

export function standingOf({ stage }: Upload): Standing {
  if (stage.name === 'detecting') return 'detecting';
  if (stage.name === 'refused') return 'failed';
  if (stage.name === 'ready') return stage.problem ? 'failed' : 'ready';
  if (stage.name !== 'sent' || isActive(stage.record)) return 'underWay';
  const { state } = stage.record;
  if (state === 'failed' || state === 'cancelled' || state === 'undone') return state;
  return hasWarnings(stage.record) ? 'warned' : 'imported';
}

/** The others keep their places, so that no row moves from under the pointer as it is imported. */
export function problemsFirst(uploads: readonly Upload[]): Upload[] {
  const rank = (upload: Upload): number =>
    Math.min(ORDER.indexOf(standingOf(upload)), ORDER.indexOf('detecting'));
  return uploads.toSorted((a, b) => rank(a) - rank(b));
}

export function UploadSummary({ uploads }: { uploads: Upload[] }): ReactNode {
  const stop = useMutation({ mutationFn: stopUploads });
  const standings = uploads.map(standingOf);
  const count = (standing: Standing): number =>
    standings.filter((each) => each === standing).length;
  const left = count('underWay') + count('detecting');
  const imported = uploads.flatMap(({ stage }) =>
    stage.name === 'sent' && stage.record.state !== 'undone' ? stage.record : [],
  );
  const added = imported.reduce((sum, record) => sum + record.added, 0);
  const lastBatch = imported.filter(({ batch }) => batch === imported[0]?.batch);

  return (
    <div className="flex min-h-12 flex-wrap items-center gap-x-3 gap-y-2 rounded-t-[7px] border-b bg-surface-sunken py-2 pr-2 pl-4">
      <output
        aria-label="Summary"
        className="flex flex-1 basis-56 flex-wrap gap-x-3 text-muted tabular-nums"
      >
        <span className="font-medium text-text">{countOf(uploads.length, 'file')}</span>
        {ORDER.filter(count).map((standing) => (
          <span key={standing} className={STANDINGS[standing].color}>
            {formatNumber(count(standing))} {STANDINGS[standing].label}
          </span>
        ))}
        {added > 0 && <span>{countOf(added, 'new record')}</span>}
      </output>
      {left > 0 && (
        <Progress label="All files" value={1 - left / uploads.length} className="w-32" />
      )}
      {left === 0 && lastBatch[0] && lastBatch.length > 1 && (
        <UndoButton record={lastBatch[0]} files={lastBatch.length} />
      )}
      {count('underWay') > 0 ? (
        <Button busy={stop.isPending} onClick={() => stop.mutate()}>
          Stop all
        </Button>
      ) : (
        <Button variant="ghost" onClick={() => dismissUploads(uploads)}>
          Clear the list
        </Button>
      )}
    </div>
  );
}
