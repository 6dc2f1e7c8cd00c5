import { useSyncExternalStore } from 'react';
import type { FormatRecord } from '#contract/routes/data/data.ts';
import { DETECTION_BYTES } from '#contract/terms/sources.ts';
import { upload } from '#src/api/files.ts';
import { errorMessage } from '#src/ui/text/format.ts';

type Stage =
  | { name: 'detecting' }
  | { name: 'refused'; problem: string }
  | { name: 'ready'; problem?: string }
  | { name: 'sending'; progress: number; cancel: () => void }
  | { name: 'sent'; importId: number };

export interface Upload {
  id: number;
  file: File;
  /** Null for an archive, each of whose files has a format of its own. */
  format: FormatRecord | null;
  /** The user's choice, which stands in for detection. */
  isFormatChosen?: boolean;
  source: string;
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

export function changeUpload(id: number, changes: Partial<Upload>): void {
  publish(uploads.map((each) => (each.id === id ? { ...each, ...changes } : each)));
}

/** A source that the user has typed stays. */
export function chooseFormat(before: Upload, format: FormatRecord): void {
  const isDefault = before.source === (before.format?.source ?? '');
  const source = isDefault ? format.source : before.source;
  changeUpload(before.id, { format, isFormatChosen: true, source, stage: { name: 'ready' } });
}

export function dismissUpload(id: number): void {
  publish(uploads.filter((each) => each.id !== id));
}

async function detect({ id, file }: Upload): Promise<void> {
  try {
    const head = await file.slice(0, DETECTION_BYTES).arrayBuffer();
    const { format, problem } = await upload(
      'POST /api/v1/imports/detect',
      { file: file.name },
      new Blob([head]),
    );
    const stage: Stage = problem ? { name: 'refused', problem } : { name: 'ready' };
    changeUpload(id, { format, source: format?.source ?? '', stage });
  } catch (error) {
    // A dropped folder arrives as a file that cannot be read.
    const unreadable = 'This cannot be read. If it is a folder, drop its files or a zip of it.';
    const problem = error instanceof DOMException ? unreadable : errorMessage(error);
    changeUpload(id, { stage: { name: 'refused', problem } });
  }
}

/** Finds out what each file is. Nothing is imported until `startUpload`. */
export function addUploads(files: File[]): void {
  const added = files.map((file): Upload => ({
    id: ++lastId,
    file,
    format: null,
    source: '',
    stage: { name: 'detecting' },
  }));
  publish([...added, ...uploads]);
  for (const each of added) void detect(each);
}

export async function startUpload({
  id,
  file,
  source,
  format,
  isFormatChosen,
}: Upload): Promise<void> {
  const sending = new AbortController();
  const { signal } = sending;
  const onProgress = (progress: number): void =>
    changeUpload(id, { stage: { name: 'sending', progress, cancel: () => sending.abort() } });

  onProgress(0);
  try {
    const input = {
      file: file.name,
      source: source.trim() || undefined,
      format: isFormatChosen ? format?.name : undefined,
    };
    const record = await upload('POST /api/v1/imports', input, file, { onProgress, signal });
    changeUpload(id, { stage: { name: 'sent', importId: record.id } });
  } catch (error) {
    changeUpload(id, {
      stage: { name: 'ready', problem: signal.aborted ? undefined : errorMessage(error) },
    });
  }
}
