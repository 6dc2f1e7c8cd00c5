import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { DAY_MS, HOUR_MS } from '#contract/time.ts';
import { forgetDelisted } from '#server/modules/intel/articles/downloads.ts';
import { confirmFetch, confirmListing } from '#server/modules/intel/standing/listings.ts';
import {
  endedWith,
  everyHoursOf,
  type FeedSource,
  keyOf,
  type SourceChange,
} from '#server/modules/live/catalogue.ts';
import { asFault } from '#server/modules/live/faults.ts';
import type { Marks } from '#server/modules/live/marks.ts';
import { openOutbound } from '#server/platform/outbound/client.ts';
import { headerOf, type HttpRequest } from '#server/platform/outbound/outbound.ts';
import type { Services } from '#server/platform/services.ts';
import { requireOk } from '#server/providers/replies.ts';
import { isArchive } from '#server/store/ingest/archive.ts';
import type { InputFile } from '#server/store/ingest/content.ts';
import { chooseImporter } from '#server/store/ingest/detect.ts';
import type { ImportAccount, ImportRequest } from '#server/store/ingest/import-file.ts';
import { visibleSources } from '#server/store/sources/sources.ts';
import {
  checkDownload,
  layoutOf,
  refuseFragment,
  refuseMessage,
  requireReadable,
} from './check-download.ts';
import { describeImports, importInto } from './import-into.ts';
import type { UpdateProgress } from './progress.ts';
import { sift, watchedBy } from './sift.ts';

const NOT_MODIFIED = 304;
const CONDITIONS = { etag: 'if-none-match', 'last-modified': 'if-modified-since' };

export const downloadsFolder = ({ config }: Services): string => join(config.dataDir, 'downloads');

/** A feed that has not changed still lists its values, which keeps them fresh. */
async function confirmRun(services: Services, feed: FeedSource, now: number, isChanged: boolean) {
  const { all } = await visibleSources(services.workspace, feed.tenantId);
  const stored = all.find(({ tenantId, name }) => tenantId === feed.tenantId && name === feed.name);
  if (!stored) return;
  if (!isChanged) await confirmListing(services.reference, stored.id, now);
  await confirmFetch(services.reference, stored.id, now);
  await forgetDelisted(services, stored, now);
}

/** Fetches and imports what is new. It never throws, and a failure leaves the earlier data as it is. */
export async function runFeed(
  services: Services,
  source: FeedSource,
  marks: Marks,
  signal: AbortSignal,
  progress: UpdateProgress,
): Promise<SourceChange> {
  const { tenantId, name, service, address } = source;
  const now = Date.now();
  const key = keyOf(services, source);
  const purpose = { tenantId, party: 'feed', service: name, reason: 'Feed update' } as const;
  const outbound = openOutbound(services, { ...purpose, signal });
  const path = join(downloadsFolder(services), randomUUID());
  const accounts: ImportAccount[] = [];
  const watched = service.keepsOnlyLookAlikes && (await watchedBy(services, tenantId));

  async function read(input: InputFile, store?: ImportRequest['store']): Promise<ImportAccount> {
    const account = await importInto(services, source, input, {
      format: service.format,
      isFeed: true,
      store,
    });
    requireReadable(input.name, account);
    return account;
  }

  async function importInput(download: InputFile): Promise<void> {
    const input = watched ? await sift(download, watched) : download;
    if (!input) return;
    const { head, digest, ending } = await checkDownload(input);
    const digestMark = `digest ${input.name}`;
    if (marks.get(digestMark) === digest) return;

    const [layoutMark, endingMark] = [`layout ${input.name}`, `ending ${input.name}`];
    const earlierLayout = marks.get(layoutMark);
    const isList = (): boolean =>
      !isArchive(head) && chooseImporter(head, service.format, true).name === 'indicator-list';
    // A message may look like another format, or like none.
    if (earlierLayout !== undefined || isList()) refuseMessage(head, earlierLayout);
    // A list replaces the one before, so it is read once without storing anything.
    if (isList()) {
      refuseFragment(ending, JSON.parse(marks.get(endingMark) ?? 'null'));
      const trial = await read(input, async () => ({ added: 0, merged: 0 }));
      if (trial.read > 0) marks.set(layoutMark, layoutOf(head));
      marks.set(endingMark, JSON.stringify(ending));
    }
    signal.throwIfAborted();
    // An import that fails halfway leaves neither edition, so nothing may say that one is stored.
    marks.delete(digestMark);
    marks.delete(input.name);
    accounts.push(await read(input));
    marks.set(digestMark, digest);
  }

  async function importPage(bytes: Uint8Array): Promise<string | undefined> {
    const input = { name: 'page.json', bytes };
    const account = await importInto(services, source, input, { format: 'stix', isFeed: true });
    requireReadable(input.name, { ...account, rejected: 0 });
    accounts.push(account);
    return account.rejections[0]?.reason;
  }

  async function importUrl(file: string, request: HttpRequest): Promise<void> {
    const headers = { ...JSON.parse(marks.get(file) ?? '{}'), ...request.headers };
    await rm(path, { force: true });
    progress.downloading(path);
    const reply = await outbound.http({ ...request, headers, saveTo: path });
    if (reply.status === NOT_MODIFIED) return;
    requireOk(reply, { keyed: Boolean(service.key) });
    await progress.importing();
    await importInput({
      name: file,
      path,
      edition: { series: `feed ${tenantId} ${name}`, time: now },
    });
    const conditions = Object.entries(CONDITIONS).flatMap(([given, asked]) => {
      const value = headerOf(reply, given);
      return value ? [[asked, value]] : [];
    });
    marks.set(file, JSON.stringify(Object.fromEntries(conditions)));
  }

  const periodMs = everyHoursOf(source) * HOUR_MS;
  if (watched?.length === 0) {
    return { ...endedWith(null), lastResult: 'No domain is watched', nextRunAt: now + periodMs };
  }
  try {
    const remark = await service.run({
      address,
      addresses: services.config.outbound.addresses,
      key,
      now,
      lastSuccessAt: source.stored.lastSuccessAt ?? null,
      outbound,
      marks,
      expectFiles: (count) => void (progress.files = count),
      importUrl: (file, request) => importUrl(file, request).finally(() => progress.fileEnded()),
      importBytes: (file, bytes) => importInput({ name: file, bytes }),
      importPage,
    });
    await confirmRun(services, source, now, accounts.length > 0);
    const lastResult = describeImports(accounts) + (remark ? `; ${remark}` : '');
    return { ...endedWith(null), lastResult, nextRunAt: now + periodMs };
  } catch (error) {
    const { message, retryAt } = asFault(error, signal);
    const soonest = Date.now() + HOUR_MS;
    const nextRunAt = Math.min(Math.max(retryAt ?? 0, soonest), now + 7 * DAY_MS);
    return { ...endedWith(message), nextRunAt };
  } finally {
    await rm(path, { force: true });
  }
}
