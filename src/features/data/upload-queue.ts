import { IMPORTS_A_POLL } from '#contract/limits.ts';
import type { FormatRecord } from '#contract/routes/data/data.ts';
import { DETECTION_BYTES } from '#contract/terms/sources.ts';
import { api, ApiError } from '#src/api/client.ts';
import { upload } from '#src/api/files.ts';
import { errorMessage } from '#src/ui/text/format.ts';
import { isActive, PROGRESS_POLL_MS } from './import-status.tsx';
import {
  changeStages,
  changeUpload,
  currentUploads,
  listFiles,
  mayHoldIntelligence,
  setFormat,
  type Stage,
  type Upload,
} from './uploads.ts';

/** Browsers open six connections to a server, and the rest of the page needs some. */
const FILES_AT_ONCE = 2;
/** A larger file is previewed only on request, since it has to be sent twice. */
const PREVIEWED_AT_ONCE_BYTES = 10 * 1024 ** 2;
const STOPPED = 'The upload was stopped, so nothing of this file was imported.';

/** Returns a function that sets `work` going on the uploads at a stage, a few at a time. */
function workerFor(stage: Stage['name'], work: (upload: Upload) => Promise<void>): () => void {
  const taken = new Set<number>();
  return function takeMore() {
    while (taken.size < FILES_AT_ONCE) {
      const next = currentUploads().find(
        (each) => each.stage.name === stage && !taken.has(each.id),
      );
      if (!next) return;
      taken.add(next.id);
      void work(next).finally(() => {
        taken.delete(next.id);
        takeMore();
      });
    }
  };
}

function inputOf({
  file,
  source,
  format,
  isFormatChosen,
  isRemembered,
  editionOf,
  settings,
  complete,
}: Upload) {
  return {
    ...settings,
    file: file.name,
    // A source that nobody chose must not make a list the next edition of another.
    source: source.trim() === format?.source ? undefined : source.trim() || undefined,
    editionOf: editionOf?.guid,
    format: isFormatChosen || isRemembered ? format?.name : undefined,
    complete: complete && true,
    targets: complete?.targets || undefined,
  };
}

/** Asks what importing a file would accuse and match. */
export async function previewUpload(chosen: Upload): Promise<void> {
  const input = { ...inputOf(chosen), preview: true };
  const { intelligence = null } = await upload('POST /api/v1/imports', input, chosen.file);
  changeUpload(chosen.id, { preview: intelligence });
}

/** A file that cannot be previewed stays ready, with the reason, so that its format can be changed. */
async function getReady(chosen: Upload): Promise<void> {
  const isPreviewed = mayHoldIntelligence(chosen) && chosen.file.size <= PREVIEWED_AT_ONCE_BYTES;
  const problem = isPreviewed ? await previewUpload(chosen).catch(errorMessage) : undefined;
  changeUpload(chosen.id, { stage: { name: 'ready', problem: problem || undefined } });
}

async function detect(chosen: Upload): Promise<void> {
  const { id, file } = chosen;
  if (chosen.isFormatChosen) return getReady(chosen);
  try {
    const head = await file.slice(0, DETECTION_BYTES).arrayBuffer();
    const { format, problem, source } = await upload(
      'POST /api/v1/imports/detect',
      { file: file.name },
      new Blob([head]),
    );
    const detected = {
      format,
      source: source ?? format?.source ?? '',
      isRemembered: Boolean(source),
    };
    changeUpload(id, detected);
    if (problem) changeUpload(id, { stage: { name: 'refused', problem } });
    else await getReady({ ...chosen, ...detected });
  } catch (error) {
    // A dropped folder arrives as a file that cannot be read.
    const unreadable = 'This cannot be read. If it is a folder, drop its files or a zip of it.';
    const problem = error instanceof DOMException ? unreadable : errorMessage(error);
    changeUpload(id, { stage: { name: 'refused', problem } });
  }
}

/** The imports that the server has yet to finish, in the order in which it takes them. */
function activeImportIds(): number[] {
  return currentUploads()
    .flatMap(({ stage }) =>
      stage.name === 'sent' && isActive(stage.record) ? stage.record.id : [],
    )
    .sort((a, b) => a - b);
}

async function updateImports(ids: number[]): Promise<void> {
  try {
    const { results } = await api('GET /api/v1/imports', { ids, size: ids.length });
    const records = new Map(results.map((record) => [record.id, record]));
    changeStages(({ stage }) => {
      const record = stage.name === 'sent' && records.get(stage.record.id);
      return record ? { name: 'sent', record } : undefined;
    });
  } catch (error) {
    const problem = `Its progress is unknown. ${errorMessage(error)}`;
    changeStages(({ stage }) =>
      stage.name === 'sent' && ids.includes(stage.record.id) ? { ...stage, problem } : undefined,
    );
  }
}

let isFollowing = false;

/** One request at a time asks after the imports, however many there are. */
async function followImports(): Promise<void> {
  if (isFollowing) return;
  isFollowing = true;
  for (let ids = activeImportIds(); ids.length > 0; ids = activeImportIds()) {
    await updateImports(ids.slice(0, IMPORTS_A_POLL));
    await new Promise((resolve) => setTimeout(resolve, PROGRESS_POLL_MS));
  }
  isFollowing = false;
}

async function send(chosen: Upload): Promise<void> {
  const { id, file, batch } = chosen;
  const sending = new AbortController();
  const { signal } = sending;
  const onProgress = (progress: number): void =>
    changeUpload(id, { stage: { name: 'sending', progress, cancel: () => sending.abort() } });

  onProgress(0);
  try {
    const input = { ...inputOf(chosen), batch };
    const record = await upload('POST /api/v1/imports', input, file, { onProgress, signal });
    changeUpload(id, { stage: { name: 'sent', record } });
    void followImports();
  } catch (error) {
    const problem = signal.aborted ? STOPPED : errorMessage(error);
    changeUpload(id, { stage: { name: 'ready', problem } });
  }
}

const detectMore = workerFor('detecting', detect);
const sendMore = workerFor('waiting', send);

/** Finds out what each file is. Nothing is imported until `startUploads`. */
export function addUploads(files: File[]): void {
  listFiles(files);
  detectMore();
}

export function chooseFormat(chosen: Upload, format: FormatRecord): void {
  setFormat(chosen, format);
  detectMore();
}

export function startUploads(chosen: readonly Upload[]): void {
  const ids = new Set(chosen.map(({ id }) => id));
  changeStages(({ id, stage }) =>
    ids.has(id) && stage.name === 'ready' ? { name: 'waiting' } : undefined,
  );
  sendMore();
}

/** Takes back the files that wait here, and cancels those that the server has not finished. */
export async function stopUploads(): Promise<void> {
  changeStages(({ stage }) => (stage.name === 'waiting' ? { name: 'ready' } : undefined));
  for (const { stage } of currentUploads()) if (stage.name === 'sending') stage.cancel();
  for (const id of activeImportIds().reverse()) {
    await api('POST /api/v1/imports/:id/cancel', { id }).catch((error: unknown) => {
      const hasEnded = error instanceof ApiError && error.code === 'conflict';
      if (!hasEnded) throw error;
    });
  }
}

// Files that are not yet sent exist only in this tab.
addEventListener('beforeunload', (event) => {
  const isUnsent = ({ stage }: Upload): boolean => ['waiting', 'sending'].includes(stage.name);
  if (currentUploads().some(isUnsent)) event.preventDefault();
});
