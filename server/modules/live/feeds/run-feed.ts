import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { DAY_MS, HOUR_MS } from '#contract/time.ts';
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
import { isWebPage, requireOk, unexpected } from '#server/providers/replies.ts';
import { ServiceFault } from '#server/providers/service.ts';
import { type InputFile, openFile } from '#server/store/ingest/content.ts';
import type { ImportAccount } from '#server/store/ingest/import-file.ts';
import { describeImports, importInto } from './import-into.ts';

const NOT_MODIFIED = 304;
/** Importers read what they can of a damaged file, and warn in these words. */
const DAMAGED = /ends early|cut off|cut short/i;
const CONDITIONS = { etag: 'if-none-match', 'last-modified': 'if-modified-since' };

/** Fetches and imports what is new. It never throws, and a failure leaves the earlier data as it is. */
export async function runFeed(
  services: Services,
  source: FeedSource,
  marks: Marks,
): Promise<SourceChange> {
  const { tenantId, name, service, address } = source;
  const now = Date.now();
  const key = keyOf(services, source);
  const purpose = { tenantId, party: 'feed', service: name, reason: 'Feed update' } as const;
  const outbound = openOutbound(services, purpose);
  // Feeds take turns, so one scratch file serves them all.
  const path = join(services.config.dataDir, 'download');
  const accounts: ImportAccount[] = [];

  async function importInput(input: InputFile): Promise<void> {
    const { text } = (await openFile(input)).head;
    if (isWebPage(text)) throw unexpected(text);
    const account = await importInto(services, source, input, {
      format: service.format,
      isFeed: true,
    });
    accounts.push(account);
    const problem = account.error ?? account.warnings.find((warning) => DAMAGED.test(warning));
    if (problem) throw new ServiceFault('failed', `${input.name}: ${problem}`);
  }

  async function importUrl(file: string, request: HttpRequest): Promise<void> {
    const headers = { ...JSON.parse(marks.get(file) ?? '{}'), ...request.headers };
    const reply = await outbound.http({ ...request, headers, saveTo: path });
    if (reply.status === NOT_MODIFIED) return;
    requireOk(reply, { keyed: Boolean(service.key) });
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
  try {
    await service.run({
      address,
      key,
      now,
      lastSuccessAt: source.stored.lastSuccessAt ?? null,
      outbound,
      marks,
      importUrl,
      importBytes: (file, bytes) => importInput({ name: file, bytes }),
    });
    return { ...endedWith(null), lastResult: describeImports(accounts), nextRunAt: now + periodMs };
  } catch (error) {
    const { message, retryAt } = asFault(error);
    const soonest = Date.now() + HOUR_MS;
    const nextRunAt = Math.min(Math.max(retryAt ?? 0, soonest), now + 7 * DAY_MS);
    return { ...endedWith(message), nextRunAt };
  } finally {
    await rm(path, { force: true });
  }
}
