import { useSyncExternalStore } from 'react';
import type { FormatRecord, ImportRecord } from '#contract/routes/data/data.ts';
import type { LogSettings } from '#contract/routes/data/log-reading.ts';
import type { IntelligencePreview } from '#contract/routes/data/preview.ts';

export type Stage =
  | { name: 'detecting' }
  | { name: 'refused'; problem: string }
  | { name: 'ready'; problem?: string }
  | { name: 'waiting' }
  | { name: 'sending'; progress: number; cancel: () => void }
  | { name: 'sent'; record: ImportRecord; problem?: string };

export interface Upload {
  id: number;
  file: File;
  /** Null for an archive, each of whose files has a format of its own. */
  format: FormatRecord | null;
  /** The user's choice, which stands in for detection. */
  isFormatChosen?: boolean;
  source: string;
  /** The list that it is a new edition of. */
  editionOf?: { guid: string; title: string };
  settings?: LogSettings;
  /** A source remembers the columns of such files. */
  isRemembered?: boolean;
  /** Set if it is a scan that is declared complete, for its own hosts and for `targets`. */
  complete?: { targets: string };
  stage: Stage;
  /** Undefined until it has been previewed, and null if it holds no indicators. */
  preview?: IntelligencePreview | null;
  /** Shared by the files that were dropped together. */
  batch: string;
}

export function mayHoldIntelligence({ format }: Pick<Upload, 'format'>): boolean {
  return format === null || format.kind === 'feed';
}

// Outside React, so that an upload carries on, and is still shown, after a visit to another page.
let uploads: Upload[] = [];
let lastId = 0;
const listeners = new Set<() => void>();

function publish(next: Upload[]): void {
  uploads = next;
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function useUploads(): Upload[] {
  return useSyncExternalStore(subscribe, () => uploads);
}

export function currentUploads(): Upload[] {
  return uploads;
}

/** Moves each upload to the stage that `next` gives for it, if any. */
export function changeStages(next: (upload: Upload) => Stage | undefined): void {
  publish(
    uploads.map((each) => {
      const stage = next(each);
      return stage ? { ...each, stage } : each;
    }),
  );
}

export function changeUpload(id: number, changes: Partial<Upload>): void {
  publish(uploads.map((each) => (each.id === id ? { ...each, ...changes } : each)));
}

/** A source that the user has typed stays. */
export function setFormat(before: Upload, format: FormatRecord): void {
  const isDefault = before.source === (before.format?.source ?? '');
  const source = isDefault ? format.source : before.source;
  changeUpload(before.id, {
    format,
    isFormatChosen: true,
    complete: undefined,
    source,
    preview: undefined,
    stage: { name: 'detecting' },
  });
}

/** Shows that an import, or its whole batch, was undone. */
export function noteUndone(undone: ImportRecord, wholeBatch: boolean): void {
  changeStages(({ stage }) => {
    if (stage.name !== 'sent') return undefined;
    const { id, batch } = stage.record;
    const isUndone = id === undone.id || (wholeBatch && batch === undone.batch);
    return isUndone ? { ...stage, record: { ...stage.record, state: 'undone' } } : undefined;
  });
}

export function dismissUploads(dismissed: readonly Upload[]): void {
  const ids = new Set(dismissed.map(({ id }) => id));
  publish(uploads.filter(({ id }) => !ids.has(id)));
}

export function listFiles(files: File[]): void {
  const batch = crypto.getRandomValues(new Uint32Array(3)).join('-');
  const added = files.map((file): Upload => ({
    id: ++lastId,
    file,
    format: null,
    source: '',
    batch,
    stage: { name: 'detecting' },
  }));
  publish([...added, ...uploads]);
}
