import { mkdir, rm } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { LiveKind } from '#contract/terms/live.ts';
import { HOUR_MS } from '#contract/time.ts';
import {
  type LiveSource,
  type SourceId,
  sourcesOfTenantsWith,
} from '#server/modules/live/catalogue.ts';
import { type JobDefinition, type JobOutcome, queueJob } from '#server/platform/jobs/job.ts';
import type { Services } from '#server/platform/services.ts';
import { downloadsFolder } from './run-feed.ts';
import { CHECK_MS, giveUp, update, updateFeed, whyNoUpdate } from './update.ts';

/** Only their downloads overlap. Their imports still take turns. */
const FEEDS_AT_ONCE = 8;
/** How long a first download has the line to itself before the next larger one joins it. */
const HEAD_START_MS = 3000;

/** A built-in feed that was never tried. Those are listed smallest first. */
function isFirstDownload({ stored }: LiveSource): boolean {
  return !stored.added && !stored.lastSuccessAt && !stored.errorAt;
}

async function queuedFeeds(services: Services): Promise<LiveSource[]> {
  const sources = await sourcesOfTenantsWith(services, 'running');
  return sources.filter(({ kind, stored }) => kind === 'feed' && stored.running);
}

/** Updates the queued feeds side by side, and those that are queued meanwhile, until none is left. */
async function updateFeeds(services: Services): Promise<void> {
  // A killed run leaves its downloads behind.
  await rm(downloadsFolder(services), { recursive: true, force: true });
  await mkdir(downloadsFolder(services), { mode: 0o700 });

  const runs = new Map<string, Promise<string>>();
  let lead = { key: '', until: 0 };
  try {
    for (;;) {
      for (const feed of await queuedFeeds(services)) {
        const key = `${feed.tenantId} ${feed.name}`;
        if (runs.has(key) || runs.size === FEEDS_AT_ONCE) continue;
        if (isFirstDownload(feed)) {
          if (runs.has(lead.key) && Date.now() < lead.until) continue;
          lead = { key, until: Date.now() + HEAD_START_MS };
        }
        const run = updateFeed(services, feed).then(() => key);
        // The race below hears of a failure, but it may come first.
        run.catch(() => undefined);
        runs.set(key, run);
      }
      if (runs.size === 0) return;
      runs.delete(await Promise.race([...runs.values(), sleep(CHECK_MS, '')]));
    }
  } finally {
    await Promise.allSettled(runs.values());
  }
}

/** Downloads have their own lane, so that a slow publisher holds up no import. */
export const updateFeedsJob: JobDefinition<null> = {
  name: 'update-feed',
  lane: 'feeds',
  run: updateFeeds,
  async onGivingUp(services, _, reason) {
    for (const feed of await queuedFeeds(services)) await giveUp(services, feed, reason);
  },
  outcome: (services) => outcomeOf(services, 'feed'),
};

export const readFolderJob: JobDefinition<SourceId> = {
  name: 'read-folder',
  lane: 'data',
  deadlineMs: 12 * HOUR_MS,
  async run(services, id) {
    const hasMore = await update(services, id, new AbortController().signal);
    if (hasMore) await queueJob(services.workspace, readFolderJob, id);
  },
  onGivingUp: giveUp,
  outcome: (services) => outcomeOf(services, 'folder'),
};

/** How the feeds or the folders of every tenant stand. One that fails speaks for all. */
async function outcomeOf(services: Services, kind: LiveKind): Promise<JobOutcome> {
  const active: LiveSource[] = [];
  for (const source of await sourcesOfTenantsWith(services, 'enabled')) {
    if (source.kind === kind && !(await whyNoUpdate(services, source))) active.push(source);
  }
  const [first, ...others] = active.filter(({ stored }) => stored.error);
  if (!first) {
    const latest = Math.max(0, ...active.map(({ stored }) => stored.lastSuccessAt ?? 0));
    return { error: null, lastSuccessAt: latest || null };
  }
  const more =
    others.length > 0 ? ` Also failing: ${others.map(({ name }) => name).join(', ')}.` : '';
  const { error, lastSuccessAt = null } = first.stored;
  return { error: `${first.name}: ${error}${more}`, lastSuccessAt };
}
