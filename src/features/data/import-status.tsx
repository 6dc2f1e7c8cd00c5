import type { UseQueryResult } from '@tanstack/react-query';
import {
  Check,
  CircleAlert,
  CircleSlash,
  Clock,
  LoaderCircle,
  type LucideIcon,
  TriangleAlert,
  Undo2,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { pages } from '#contract/pages.ts';
import type { ImportRecord } from '#contract/routes/data/data.ts';
import type { ImportState } from '#contract/terms/sources.ts';
import { useEdit, useRead } from '#src/api/hooks.ts';
import { useCan } from '#src/api/session.ts';
import { Button } from '#src/ui/controls/button.tsx';
import { Badge, type Tone } from '#src/ui/text/badge.tsx';
import { countOf, formatNumber } from '#src/ui/text/format.ts';
import { Progress } from '#src/ui/text/progress.tsx';

export const PROGRESS_POLL_MS = 500;

export const IMPORT_LOOKS: Record<ImportState, { label: string; tone: Tone; icon: LucideIcon }> = {
  queued: { label: 'Queued', tone: 'neutral', icon: Clock },
  running: { label: 'Running', tone: 'accent', icon: LoaderCircle },
  done: { label: 'Imported', tone: 'success', icon: Check },
  failed: { label: 'Failed', tone: 'danger', icon: CircleAlert },
  cancelled: { label: 'Cancelled', tone: 'warning', icon: CircleSlash },
  undoing: { label: 'Being undone', tone: 'accent', icon: LoaderCircle },
  undone: { label: 'Undone', tone: 'neutral', icon: Undo2 },
};

const WARNED_LOOK = { label: 'With warnings', tone: 'warning', icon: TriangleAlert } as const;

/** It ended, but not as a plain success: the file was cut off, say, or lines were rejected. */
export function hasWarnings({ state, warnings, rejected }: ImportRecord): boolean {
  return state === 'done' && (warnings.length > 0 || rejected > 0);
}

export function isActive({ state }: ImportRecord): boolean {
  return state === 'queued' || state === 'running' || state === 'undoing';
}

export function useImport(id: number): UseQueryResult<ImportRecord> {
  return useRead(
    'GET /api/v1/imports/:id',
    { id },
    { poll: (record) => isActive(record) && PROGRESS_POLL_MS },
  );
}

export function describeOutcome(record: ImportRecord): string {
  const { state, read, added, merged, known, rejected } = record;
  if (state === 'undone') return 'Its data was taken back';
  if (state === 'cancelled') {
    return `Stopped after ${formatNumber(read)} read. Import the file again for the rest`;
  }
  if (known > record.undone && added + merged + rejected === 0) {
    return 'Already imported; nothing changed';
  }
  const counts = [`${formatNumber(read)} read`, countOf(added, 'new record')];
  return [...counts, ...(rejected > 0 ? [`${formatNumber(rejected)} rejected`] : [])].join(', ');
}

/** Its state; while it runs, also its progress and a way to stop it. */
export function ImportStatus({ record }: { record: ImportRecord }): ReactNode {
  const { label, ...look } = hasWarnings(record) ? WARNED_LOOK : IMPORT_LOOKS[record.state];
  const cancel = useEdit('POST /api/v1/imports/:id/cancel');
  const canCancel = useCan('analyst') && isActive(record) && record.state !== 'undoing';
  return (
    <span className="flex items-center gap-2">
      <Badge {...look}>{label}</Badge>
      {record.state === 'running' && (
        <Progress label={`Import of ${record.file}`} value={record.progress} className="w-24" />
      )}
      {canCancel && (
        <Button
          size="small"
          busy={Boolean(cancel.pending)}
          onClick={() => cancel.run({ id: record.id })}
        >
          Cancel
        </Button>
      )}
    </span>
  );
}

export function DetailsLink(props: { record: ImportRecord; children: ReactNode }): ReactNode {
  return (
    <Link
      to={pages.import(props.record.id)}
      className="row-link inline-flex h-6 items-center whitespace-nowrap"
    >
      {props.children}
    </Link>
  );
}
