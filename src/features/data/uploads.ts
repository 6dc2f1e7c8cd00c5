import { useSyncExternalStore } from 'react';
import type { FormatRecord, ImportRecord } from '#contract/routes/data/data.ts';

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
  stage: Stage;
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
export function chooseFormat(before: Upload, format: FormatRecord): void {
  const isDefault = before.source === (before.format?.source ?? '');
  const source = isDefault ? format.source : before.source;
  changeUpload(before.id, { format, isFormatChosen: true, source, stage: { name: 'ready' } });
}

export function dismissUploads(dismissed: readonly Upload[]): void {
  const ids = new Set(dismissed.map(({ id }) => id));
  publish(uploads.filter(({ id }) => !ids.has(id)));
}

export function listFiles(files: File[]): void {
  const added = files.map((file): Upload => ({
    id: ++lastId,
    file,
    format: null,
    source: '',
    stage: { name: 'detecting' },
  }));
  publish([...added, ...uploads]);
}
