import { stat } from 'node:fs/promises';
import { isMainThread } from 'node:worker_threads';
import type { ImportRecord } from '#contract/routes/data/data.ts';
import type { LogSettings } from '#contract/routes/data/log-reading.ts';
import { type FileHead, type Importer, UnreadableFile } from '#server/importers/importer.ts';
import { asAppError, errorCode, errorMessage } from '#server/platform/errors.ts';
import { logError } from '#server/platform/log.ts';
import type { Services } from '#server/platform/services.ts';
import { countEvents } from '#server/store/events/block-builder.ts';
import { requireKind } from '#server/store/sources/fit.ts';
import { saveReading, type Source, withSettings } from '#server/store/sources/sources.ts';
import { keepFile } from '#server/store/undo/kept-files.ts';
import type { Counts, Delivery } from '#server/store/undo/references.ts';
import type { Records } from './batch-builder.ts';
import { type InputFile, type OpenFile, openFile } from './content.ts';
import { chooseImporter, importerNamed, isCleanScan, isEmpty } from './detect.ts';
import { underFeedLock } from './feed-lock.ts';
import { loadOwnQueries } from './own-traffic.ts';
import { parseInThread } from './parse-in-thread.ts';
import { mayBeEmpty, NO_LINES_YET, parseFile } from './parse.ts';
import { storeRecords } from './store-records.ts';

declare module '#server/platform/module.ts' {
  interface Module {
    /** Whether people deleted records from the source, which a file that it knows may bring back. */
    holdsDeletions?(services: Services, source: Source): Promise<boolean>;
    /** Whether the source holds replaced editions of a list with this file name. */
    holdsEditionsOf?(services: Services, source: Source, name: string): Promise<boolean>;
    /** Whether an earlier release read less of the source's files, so that known ones are read again. */
    holdsOutdated?(services: Services, source: Source): Promise<boolean>;
  }
}

/** Below this, starting a thread takes longer than parsing. */
const THREAD_FROM_BYTES = 4 * 1024 ** 2;
/** A job shares the 512 MB of a process with the server, where the command has them alone. */
const SHARE_BESIDE_SERVER = 0.6;
/** Archives and build tools date files in 1970 or 1980, which says nothing. */
const OLDEST_FILE_TIME = Date.UTC(2000, 0, 2);

export const ALREADY_KNOWN = 'Everything in this file is already known, so nothing changed.';

const LEFT_OUT =
  'Lines that were undone are left out. To bring them back, upload the file on the Data page, or give `--restore` or `restore=true`.';

const READ_AS_BEFORE =
  'Known lines stay as they were first read. To read them with the new settings, undo all their imports, and import the file again with `--restore`.';

export type ImportAccount = Omit<
  ImportRecord,
  'id' | 'file' | 'createdBy' | 'createdAt' | 'finishedAt' | 'batch' | 'undoable' | 'undoneAt'
>;

export interface ImportRequest {
  input: InputFile;
  format?: string;
  /** The format to use in place of detection, where that depends on the file. */
  formatFor?(head: FileHead): Promise<string | undefined>;
  /** They take the place of what the source remembers. */
  settings?: LogSettings;
  /** It comes from an address that someone added as a feed. */
  isFeed?: boolean;
  contacts: boolean;
  /** The listed import that it belongs to, by which it can be undone. */
  importId?: number;
  /** Whether it brings back what was undone. Without this, it does not. */
  restores?(importer: Importer): boolean;
  /** For a kept file that is read again, the time of its import. */
  now?: number;
  /** Called once the format is known. */
  sourceFor(importer: Importer): Promise<Source>;
  /** Takes each batch in place of the store. The ledger is left out too, so every line is read. */
  store?(source: Source, records: Records): Promise<Counts>;
  /** Takes each batch that would be stored, for a preview. */
  tryOut?(source: Source, records: Records, delivery: Delivery): Promise<Counts>;
  /** Called after each batch. False stops the import; what is stored by then stays. */
  onProgress(account: ImportAccount): Promise<boolean>;
}

export function emptyAccount(): ImportAccount {
  return {
    state: 'queued',
    format: null,
    source: null,
    progress: 0,
    read: 0,
    added: 0,
    merged: 0,
    backfilled: 0,
    rejected: 0,
    skipped: 0,
    known: 0,
    undone: 0,
    warnings: [],
    rejections: [],
    error: null,
    example: null,
    article: null,
  };
}

export function changedNothing({ read, known, undone, backfilled }: ImportAccount): boolean {
  return known > 0 && undone === 0 && known === read && backfilled === 0;
}

/** A log that was just rotated is empty, and the cron job that posts it must not fail. */
function isEmptyLog(file: OpenFile, { format, store }: ImportRequest): boolean {
  if (!isEmpty(file.head) || file.endsEarly() || file.edition || store) return false;
  return !format || mayBeEmpty(importerNamed(format));
}

/** A list may go back to an earlier edition, and a person may want a deleted article back. */
async function mustReread(
  services: Services,
  source: Source,
  request: ImportRequest,
  restores: boolean,
) {
  const { edition, follows, name } = request.input;
  if (edition || follows?.article) return true;
  if (request.now) return false;
  for (const module of services.modules) {
    if (await module.holdsOutdated?.(services, source)) return true;
    if (restores && (await module.holdsDeletions?.(services, source))) return true;
    if (follows && (await module.holdsEditionsOf?.(services, source, name))) return true;
  }
  return false;
}

async function importInto(
  account: ImportAccount,
  services: Services,
  request: ImportRequest,
): Promise<void> {
  const { input } = request;
  const { size, mtimeMs } =
    'bytes' in input ? { size: input.bytes.length, mtimeMs: 0 } : await stat(input.path);
  const file = await openFile(input);
  const cleanFormat = isCleanScan(input, file.head) && request.format;
  if (!cleanFormat && isEmptyLog(file, request)) {
    Object.assign(account, { state: 'done', progress: 1, warnings: [NO_LINES_YET] });
    return;
  }
  const format = request.format ?? (await request.formatFor?.(file.head));
  const importer = cleanFormat
    ? importerNamed(cleanFormat)
    : chooseImporter(file.head, format, request.isFeed);
  if (input.completeFor && importer.source.kind !== 'scan') {
    throw new UnreadableFile('Only a scan can be declared complete.');
  }
  if (!format && !request.isFeed) await importer.confirm?.(file);
  account.format = importer.name;
  const source = await request.sourceFor(importer);
  account.source = source.name;
  requireKind(source, importer.source.kind);

  const contacts = request.contacts && source.contacts && importer.source.kind === 'sensor';
  const batchRows = services.sightings.batchRows * (isMainThread ? 1 : SHARE_BESIDE_SERVER);
  const { importId, now = Date.now() } = request;
  const restores = request.restores?.(importer) ?? false;
  const delivery = { importId, now, restores };
  const { kind } = importer.source;
  const given = withSettings(source.reading, request.settings);
  const reading = withSettings(given, await importer.learn?.(file, { ...given, now }));
  const totals = await services.sightings.patiently(services.sightings.sourceTotals);
  const task = {
    reading: { ...reading, modified: mtimeMs > OLDEST_FILE_TIME ? mtimeMs : undefined },
    input: { ...input, encoding: file.encoding },
    format: importer.name,
    source: source.id,
    contacts,
    now,
    restores,
    rereads: kind === 'feed' && (await mustReread(services, source, request, restores)),
    batchRows,
    ownQueries: kind === 'sensor' ? await loadOwnQueries(services) : undefined,
    heldRows: totals.find((each) => each.source === source.id)?.records,
    ignoresLedger: request.store !== undefined,
  };
  const parsed =
    size < THREAD_FROM_BYTES
      ? parseFile(task, services.sightings.segments)
      : parseInThread(task, services.config.dataDir);
  const storesFeed = kind === 'feed' && !request.store && !request.tryOut;
  const batches = storesFeed ? underFeedLock(services.config.dataDir, parsed) : parsed;

  for await (const batch of batches) {
    const {
      records,
      segments: lines,
      isBackfill,
      bytesRead,
      failure,
      isLast: _,
      ...counts
    } = batch;
    // Each download of a feed is read whole, so a ledger of its lines would only fill the disk.
    const segments = kind === 'feed' && input.edition ? [] : lines;
    if (segments.length > 0 || records.received > 0 || records.references.size > 0) {
      const { added, merged } = await (request.store?.(source, records) ??
        request.tryOut?.(source, records, delivery) ??
        storeRecords(services, source, records, segments, delivery));
      // An event and its contact count once.
      if (isBackfill) account.backfilled += Math.max(added + merged, countEvents(records.events));
      else {
        account.added += added;
        account.merged += merged;
      }
    }
    Object.assign(account, counts, { progress: Math.min(bytesRead / size, 1) });
    if (failure) throw new UnreadableFile(failure);
    if (!(await request.onProgress(account))) {
      account.state = 'cancelled';
      return;
    }
  }

  // Settings that could not read the file are not worth remembering.
  const isChanged = JSON.stringify(reading) !== JSON.stringify(source.reading);
  if (isChanged && !request.tryOut) await saveReading(services.workspace, source.id, reading);

  if (importId && restores && account.known > 0 && kind !== 'sensor' && !request.now) {
    const kept = { input: task.input, format: importer.name, importId, now };
    await keepFile(services.reference, source.id, kept);
  }
  if (isChanged && account.known > account.undone) account.warnings.unshift(READ_AS_BEFORE);
  if (account.undone > 0) account.warnings.unshift(LEFT_OUT);
  if (changedNothing(account) && !input.completeFor) account.warnings.unshift(ALREADY_KNOWN);
  Object.assign(account, { state: 'done', progress: 1 });
}

export function explain(error: unknown): string {
  if (errorCode(error) === 'ENOENT') return 'There is no such file.';
  if (errorCode(error) === 'EACCES') return 'The file may not be read by this user.';
  if (!(error instanceof UnreadableFile) && !asAppError(error)) logError('An import failed', error);
  return errorMessage(error);
}

/** Imports one file. It never throws: the account says how it ended and what was stored by then. */
export async function importFile(
  services: Services,
  request: ImportRequest,
): Promise<ImportAccount> {
  const account: ImportAccount = { ...emptyAccount(), state: 'running' };
  try {
    await importInto(account, services, request);
    return account;
  } catch (error) {
    return { ...account, state: 'failed', error: explain(error) };
  }
}
