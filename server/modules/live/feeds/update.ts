import { HOUR_MS } from '#contract/time.ts';
import {
  endedWith,
  findLiveSource,
  lacksKey,
  type LiveSource,
  type SourceChange,
  type SourceId,
} from '#server/modules/live/catalogue.ts';
import { asFault } from '#server/modules/live/faults.ts';
import { claimMarks, saveMarks } from '#server/modules/live/marks.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { contactOf, whyNoContact } from '#server/platform/outbound/contact.ts';
import { OutboundError } from '#server/platform/outbound/outbound.ts';
import type { Services } from '#server/platform/services.ts';
import { requestCatchUp } from '#server/store/followers.ts';
import { UpdateProgress } from './progress.ts';
import { readFolder } from './read-folder.ts';
import { runFeed } from './run-feed.ts';

export const CHECK_MS = 250;
const PROGRESS_MS = 1000;

/** It changes only a row that exists, since the source may have been removed meanwhile. */
export async function changeRow(
  db: WorkspaceDb,
  id: SourceId,
  change: SourceChange,
): Promise<void> {
  const { tenantId, name } = id;
  await db
    .updateTable('liveSources')
    .set(change)
    .where((where) => where.and({ tenantId, name }))
    .execute();
}

/** Why a feed or a folder cannot be updated, or null if it can. */
export async function whyNoUpdate(services: Services, source: LiveSource): Promise<string | null> {
  if (source.kind !== 'feed' && source.kind !== 'folder') return 'Only feeds and folders update.';
  if (!source.enabled) return 'It is switched off.';
  if (source.kind === 'folder') return null;
  if (lacksKey(services, source)) return 'It needs a key.';
  return whyNoContact(await contactOf(services, source.tenantId), 'feed');
}

/** Returns whether work is left for another turn. */
export async function update(
  services: Services,
  id: SourceId,
  signal: AbortSignal,
  progress = new UpdateProgress(),
): Promise<boolean> {
  const { workspace } = services;
  const source = await findLiveSource(services, id);
  let change: SourceChange = {};
  if (source && !(await whyNoUpdate(services, source))) {
    const marks = await claimMarks(workspace, id);
    if (source.kind === 'feed') change = await runFeed(services, source, marks, signal, progress);
    if (source.kind === 'folder') change = await readFolder(services, source, marks);
    // Marks are saved after the data is on disk. A run that was called off is no failure.
    const stands = await saveMarks(workspace, id, marks);
    if (!stands || (change.error && (await isCalledOff(services, source)))) change = {};
    await requestCatchUp(workspace);
  }
  await changeRow(workspace, id, { running: 0, ...change });
  return change.running === 1;
}

/** Whether a source was switched off, removed or given other settings since its run began. */
async function isCalledOff(services: Services, atStart: LiveSource): Promise<boolean> {
  const source = await findLiveSource(services, atStart);
  if (!source || (await whyNoUpdate(services, source))) return true;
  return source.address !== atStart.address || source.stored.sealedKey !== atStart.stored.sealedKey;
}

export async function updateFeed(services: Services, feed: LiveSource): Promise<void> {
  const stopping = new AbortController();
  const check = setInterval(async () => {
    if (await isCalledOff(services, feed).catch(() => false)) {
      stopping.abort(new OutboundError('refused', 'The feed was switched off or changed.'));
    }
  }, CHECK_MS);

  const progress = new UpdateProgress();
  let saved: string | undefined;
  async function saveProgress(): Promise<void> {
    const latest = JSON.stringify(await progress.read());
    if (latest === saved) return;
    await changeRow(services.workspace, feed, { progress: latest });
    saved = latest;
  }
  // A write that fails is made again a second later.
  const saving = setInterval(() => saveProgress().catch(() => undefined), PROGRESS_MS);

  try {
    await update(services, feed, stopping.signal, progress);
  } catch (error) {
    await giveUp(services, feed, asFault(error).message);
  } finally {
    clearInterval(check);
    clearInterval(saving);
  }
}

export function giveUp({ workspace }: Services, id: SourceId, reason: string): Promise<void> {
  const nextRunAt = Date.now() + HOUR_MS;
  return changeRow(workspace, id, { ...endedWith(reason), running: 0, nextRunAt });
}
