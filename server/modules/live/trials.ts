import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Value } from '#contract/values/values.ts';
import { asObject } from '#server/lib/json.ts';
import { openOutbound } from '#server/platform/outbound/client.ts';
import type { Services } from '#server/platform/services.ts';
import { requireOk } from '#server/providers/replies.ts';
import { isArchive } from '#server/store/ingest/archive.ts';
import type { InputFile } from '#server/store/ingest/content.ts';
import { chooseImporter } from '#server/store/ingest/detect.ts';
import { parseFile } from '#server/store/ingest/parse.ts';
import { askerOf, type Reply, type Trial } from './asker.ts';
import { type FeedSource, keyOf, type ProviderSource } from './catalogue.ts';
import { asFault } from './faults.ts';
import { checkDownload, refuseMessage, requireReadable } from './feeds/check-download.ts';
import { readReply } from './read-reply.ts';

/** Values that every provider knows, and that give nothing away. */
const TEST_NAME: Value = { type: 'domain', text: 'example.com' };
const TEST_ADDRESS: Value = { type: 'ip', text: '8.8.8.8', version: 4 };

const ROWS_READ = 10_000;
const FILES_TRIED = 2;
const TIME_FIELDS = ['published', 'modified', 'released', 'scored', 'firstSeen', 'lastSeen'];

/** How a source answered a fixed question. The answer is read as usual, and not stored. */
export interface TrialResult {
  state: Reply['state'];
  message: string;
  /** The latest time in what was read, if it has any. */
  newest: number | null;
}

function failure(error: unknown, signal?: AbortSignal): TrialResult {
  const { state, message } = asFault(error, signal);
  return { state, message, newest: null };
}

export async function tryProvider(
  services: Services,
  source: ProviderSource,
  reason: string,
  trial: Trial,
): Promise<TrialResult> {
  const subject = source.service.subjectOf(TEST_NAME) ? TEST_NAME : TEST_ADDRESS;
  const { state, message, items } = await askerOf(services).ask(source, subject, reason, trial);
  if (items.length === 0) {
    return { state, message: message ?? `It knows nothing of ${subject.text}.`, newest: null };
  }
  try {
    const reply = { subject: subject.text, time: Date.now(), items };
    const { sink, missing } = readReply(source.service, reply);
    return {
      state: missing ? 'cut-short' : state,
      message: missing ?? message ?? `It answered about ${subject.text}.`,
      newest: sink.period.firstSeen > 0 ? sink.period.lastSeen : null,
    };
  } catch (error) {
    return failure(error);
  }
}

function newestIn(records: unknown[]): number | null {
  const times = records.flatMap((record) => TIME_FIELDS.map((field) => asObject(record)[field]));
  const newest = times.reduce<number>((a, b) => (typeof b === 'number' ? Math.max(a, b) : a), 0);
  return newest || null;
}

async function readStart(
  services: Services,
  feed: FeedSource,
  input: InputFile,
): Promise<TrialResult> {
  const { head } = await checkDownload(input);
  if (isArchive(head)) return { state: 'found', message: 'It sent a zip archive.', newest: null };
  const { name: format, label } = chooseImporter(head, feed.service.format, true);
  if (format === 'indicator-list') refuseMessage(head);

  const task = { input, format, source: 0, contacts: false, now: Date.now(), batchRows: ROWS_READ };
  for await (const batch of parseFile(task, services.sightings.segments)) {
    requireReadable(input.name, { ...batch, error: batch.failure });
    const newest = newestIn([...batch.records.references.values()].flat());
    return { state: 'found', message: `It reads as ${label}.`, newest };
  }
  throw new Error('A file always has a batch');
}

/** Fetches one file of a feed, as an update that follows the last at once would, and reads its start. */
export async function tryFeed(
  services: Services,
  feed: FeedSource,
  reason: string,
  trial: Trial,
): Promise<TrialResult> {
  const { tenantId, name, service, address } = feed;
  const outbound = openOutbound(services, {
    ...trial,
    tenantId,
    party: 'feed',
    service: name,
    reason,
  });
  const folder = await mkdtemp(join(tmpdir(), 'spoor-trial-'));
  const path = join(folder, 'download');
  let result: TrialResult | undefined;
  let tried = 0;

  try {
    await service.run({
      address,
      addresses: services.config.outbound.addresses,
      key: keyOf(services, feed),
      now: Date.now(),
      lastSuccessAt: Date.now(),
      isTrial: true,
      outbound,
      marks: new Map(),
      async importUrl(file, request) {
        if (result || ++tried > FILES_TRIED) return;
        requireOk(await outbound.http({ ...request, saveTo: path }), {
          keyed: Boolean(service.key),
        });
        result = await readStart(services, feed, { name: file, path });
      },
      async importBytes(file, bytes) {
        result = await readStart(services, feed, { name: file, bytes });
      },
      async importPage(bytes) {
        result = await readStart(services, feed, { name: 'page.json', bytes });
        return undefined;
      },
    });
    return result ?? { state: 'empty', message: 'It lists nothing.', newest: null };
  } catch (error) {
    return failure(error, trial.signal);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
