import { randomUUID } from 'node:crypto';
import { createWriteStream, existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { PreviewRecord } from '#contract/routes/data/data.ts';
import { LIMITS } from '#server/importers/limits.ts';
import { describeSize } from '#server/lib/sizes.ts';
import type { Actor } from '#server/platform/auth/caller.ts';
import { syncFolder } from '#server/platform/backup/durable.ts';
import { AppError, asAppError } from '#server/platform/errors.ts';
import { type JobDefinition, queueJob } from '#server/platform/jobs/job.ts';
import { waitForJob } from '#server/platform/jobs/wait.ts';
import type { Services } from '#server/platform/services.ts';
import { failImports, type ImportOptions, recordImport, runImport } from './imports.ts';
import { previewImport } from './preview.ts';

const folderOf = ({ config }: Services): string => join(config.dataDir, 'uploads');

export function discardUpload(services: Services, upload: string): Promise<void> {
  return rm(join(folderOf(services), upload), { force: true });
}

async function* withinLimit(body: IncomingMessage): AsyncIterable<Buffer> {
  const check = (bytes: number): void => {
    if (bytes <= LIMITS.uploadBytes) return;
    const limit = describeSize(LIMITS.uploadBytes);
    throw new AppError(
      'too_large',
      `An upload may be ${limit} at most. Use gzip, or \`spoor import\`.`,
    );
  };
  check(Number(body.headers['content-length'] ?? 0));
  let received = 0;
  for await (const chunk of body.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    check((received += chunk.length));
    yield chunk;
  }
}

interface UploadJob {
  id: number;
  upload: string;
  file: string;
  actor: Actor;
  options: ImportOptions;
}

export const importUploadJob: JobDefinition<UploadJob> = {
  name: 'import-upload',
  lane: 'data',
  async run(services, { id, upload, file, actor, options }) {
    const waiting = await services.workspace
      .selectFrom('imports')
      .select('id')
      .where('id', '=', id)
      .where('state', 'in', ['queued', 'running'])
      .executeTakeFirst();
    const input = { name: file, path: join(folderOf(services), upload) };
    try {
      if (waiting) await runImport(services, { id, actor, input, options });
    } catch (error) {
      const failure = asAppError(error);
      if (failure?.code !== 'storage_full') throw error;
      // Even saying that it failed takes room, which only the upload itself can give back.
      await discardUpload(services, upload);
      await failImports(services.workspace, [id], failure.message);
    }
    await discardUpload(services, upload);
  },
  async onGivingUp(services, { id, upload }, reason) {
    await failImports(services.workspace, [id], reason);
    await discardUpload(services, upload);
  },
};

type UploadOptions = ImportOptions & { file: string };

/** Saves a request's body under a name of our own for `take`, and deletes it if that fails. */
async function withUpload<Result>(
  services: Services,
  body: IncomingMessage,
  take: (upload: string) => Promise<Result>,
): Promise<Result> {
  const upload = randomUUID();
  const isNewFolder = await mkdir(folderOf(services), { recursive: true, mode: 0o700 });
  if (isNewFolder) syncFolder(services.config.dataDir);
  try {
    const saved = createWriteStream(join(folderOf(services), upload), { mode: 0o600, flush: true });
    await pipeline(withinLimit(body), saved);
    syncFolder(folderOf(services));
    return await take(upload);
  } catch (error) {
    await discardUpload(services, upload);
    throw error;
  }
}

/** Queues the import of a request's body, and returns the import's id. */
export function acceptUpload(
  services: Services,
  { tenantId, username }: Actor,
  body: IncomingMessage,
  { file, ...options }: UploadOptions,
): Promise<number> {
  const actor = { tenantId, username };
  return withUpload(services, body, (upload) =>
    services.workspace.transaction().execute(async (db) => {
      const id = await recordImport(db, actor, { file, upload, ...options });
      await queueJob(db, importUploadJob, { id, upload, file, actor, options });
      return id;
    }),
  );
}

/** The preview takes the place of the upload, where the request that waits for it looks. */
export const previewUploadJob: JobDefinition<Omit<UploadJob, 'id'>> = {
  name: 'preview-upload',
  lane: 'data',
  async run(services, { upload, file, actor, options }) {
    const path = join(folderOf(services), upload);
    // A restart has ended the request, and deleted its upload.
    if (!existsSync(path)) return;
    const preview = await previewImport(services, { actor, input: { name: file, path }, options });
    await writeFile(path, JSON.stringify(preview));
  },
};

export function previewUpload(
  services: Services,
  { tenantId, username }: Actor,
  body: IncomingMessage,
  { file, ...options }: UploadOptions,
): Promise<PreviewRecord> {
  return withUpload(services, body, async (upload) => {
    const job = { upload, file, actor: { tenantId, username }, options };
    await queueJob(services.workspace, previewUploadJob, job);
    await waitForJob(services.workspace, previewUploadJob, job);
    const preview = await readFile(join(folderOf(services), upload), 'utf8');
    await discardUpload(services, upload);
    return JSON.parse(preview) as PreviewRecord;
  });
}

/** Deletes what a killed server had half received. */
export async function discardStrayUploads(services: Services): Promise<void> {
  const waiting = await services.workspace
    .selectFrom('imports')
    .select('upload')
    .where('state', 'in', ['queued', 'running'])
    .execute();
  for (const name of await readdir(folderOf(services)).catch(() => [])) {
    if (!waiting.some(({ upload }) => upload === name)) await discardUpload(services, name);
  }
}
