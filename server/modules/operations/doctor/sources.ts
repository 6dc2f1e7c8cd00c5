import { readdir } from 'node:fs/promises';
import { DAY_MS, toDay } from '#contract/time.ts';
import {
  type FolderSource,
  keyOf,
  lacksKey,
  type LiveSource,
  liveSourcesOf,
} from '#server/modules/live/catalogue.ts';
import { type TrialResult, tryFeed, tryProvider } from '#server/modules/live/trials.ts';
import { errorCode } from '#server/platform/errors.ts';
import { redact, withoutSecrets } from '#server/platform/log.ts';
import type { Purpose } from '#server/platform/outbound/client.ts';
import { contactOf, whyNoContact } from '#server/platform/outbound/contact.ts';
import type { Services } from '#server/platform/services.ts';
import type { Diagnosis } from './diagnosis.ts';

type Outcome = Omit<Diagnosis, 'check'>;
export type Trial = Pick<Purpose, 'signal' | 'onReply'>;

const REASON = 'spoor doctor';
/** An earlier date is a zero, or seconds that were read as milliseconds. */
const EARLIEST = Date.UTC(1990, 0);
/** What changes daily and has nothing this recent has stopped, or its dates are misread. */
const STALE_MS = 365 * DAY_MS;

const RESULTS: Record<TrialResult['state'], Diagnosis['result']> = {
  found: 'ok',
  empty: 'warning',
  'cut-short': 'warning',
  'rate-limited': 'warning',
  'needs-key': 'failed',
  failed: 'failed',
};

function judge({ state, message, newest }: TrialResult): Outcome {
  const result = RESULTS[state];
  if (state === 'empty') return { result, detail: `${message} No record could be checked.` };
  if (newest === null) return { result, detail: message };

  const detail = `${message} Its newest date is ${toDay(newest)}.`;
  if (newest < EARLIEST) return { result: 'failed', detail };
  return { result: Date.now() - newest > STALE_MS ? 'warning' : result, detail };
}

async function checkFolder({ address, stored }: FolderSource): Promise<Outcome> {
  const problem = await readdir(address).then(
    () => stored.error,
    (error) => `The folder cannot be read (${errorCode(error)}).`,
  );
  return { result: problem ? 'failed' : 'ok', detail: problem ?? 'The folder can be read.' };
}

async function checkSource(services: Services, source: LiveSource, trial: Trial): Promise<Outcome> {
  if (source.kind === 'folder') return checkFolder(source);
  const held = whyNoContact(await contactOf(services, source.tenantId), source.kind);
  if (held) return { result: 'skipped', detail: held };

  const key = keyOf(services, source);
  if (source.stored.sealedKey && !key) {
    return { result: 'failed', detail: 'Its key does not open with secret.key. Enter it again.' };
  }
  if (lacksKey(services, source)) return { result: 'failed', detail: 'No key is saved.' };

  const { result, detail } = judge(
    source.kind === 'feed'
      ? await tryFeed(services, source, REASON, trial)
      : await tryProvider(services, source, REASON, trial),
  );
  // A reply may repeat the key, and a rejection may quote the reply.
  return { result, detail: redact(withoutSecrets(key ? [key] : [], detail)) };
}

/** Tries a tenant's providers, feeds and folders that are on, all at once. No target is touched. */
export async function checkSources(
  services: Services,
  tenantId: number,
  trial: Trial,
): Promise<Diagnosis[]> {
  const sources = await liveSourcesOf(services, tenantId);
  return Promise.all(
    sources
      .filter(({ enabled, kind }) => enabled && kind !== 'target')
      .map(async (source) => ({
        check: source.name,
        ...(await checkSource(services, source, trial)),
      })),
  );
}
