import { readdir, realpath } from 'node:fs/promises';
import { isAbsolute, join, sep } from 'node:path';
import type { Output } from '#contract/routes.ts';
import type { liveRoutes, LiveSourceRecord } from '#contract/routes/data/live.ts';
import { importers } from '#server/importers/registry.ts';
import type { Caller } from '#server/platform/auth/caller.ts';
import { conflict, invalid, notFound } from '#server/platform/errors.ts';
import type { Handlers } from '#server/platform/module.ts';
import { contactOf, whyNoContact } from '#server/platform/outbound/contact.ts';
import { sealSecret } from '#server/platform/outbound/secrets.ts';
import type { Services } from '#server/platform/services.ts';
import { requireKind } from '#server/store/sources/fit.ts';
import { visibleSources } from '#server/store/sources/sources.ts';
import { askerOf } from './asker.ts';
import { isProvider, lacksKey, type ProviderSource, requireLiveSource } from './catalogue.ts';
import { repeatFailed } from './discovery/sweep.ts';
import { addSource, editSource, removeSource } from './edit-source.ts';
import { explainFolderFailure } from './feeds/folder-files.ts';
import { whyNoUpdate } from './feeds/update.ts';
import { queueDueUpdates, queueUpdate } from './feeds/updates.ts';
import { sourceRecords } from './health.ts';
import { tryProvider } from './trials.ts';

async function recordAfterEdit(
  services: Services,
  caller: Caller,
  name: string,
): Promise<LiveSourceRecord> {
  await queueDueUpdates(services);
  const record = (await sourceRecords(services, caller)).find((each) => each.name === name);
  if (!record) throw notFound('The source');
  return record;
}

async function checkFolder(path: string, dataDir: string): Promise<void> {
  if (!isAbsolute(path)) throw invalid('Enter the full path, such as /var/log/zeek.', 'path');
  await readdir(path).catch((error) =>
    Promise.reject(invalid(explainFolderFailure(error), 'path')),
  );
  const [folder, data] = [join(await realpath(path), sep), join(await realpath(dataDir), sep)];
  if (data.startsWith(folder) || folder.startsWith(data)) {
    throw invalid('Choose a folder that is apart from Spoor’s own data folder.', 'path');
  }
}

async function whyNotAsked(services: Services, source: ProviderSource): Promise<string | null> {
  if (!source.enabled) return 'It is switched off.';
  return whyNoContact(await contactOf(services, source.tenantId), source.kind);
}

async function testProvider(
  services: Services,
  caller: Caller,
  source: ProviderSource,
): Promise<Output<'POST /api/v1/live-sources/:name/test'>> {
  const held = await whyNotAsked(services, source);
  if (held) return { state: 'not-asked', message: held };
  if (lacksKey(services, source)) return { state: 'needs-key', message: 'No key is saved.' };

  const asker = askerOf(services);
  const { signal } = asker.stopping;
  const result = await tryProvider(services, source, `Test by ${caller.username}`, { signal });
  await asker.recordHealth(source, result);
  return result;
}

export const sourceHandlers = {
  async 'GET /api/v1/live-sources'({ services, caller }) {
    const results = await sourceRecords(services, caller);
    return { total: results.length, results };
  },

  async 'POST /api/v1/feeds'({ services, caller, input }) {
    const { name, address, format, everyHours, key } = input;
    if (format && !importers.some((importer) => importer.name === format)) {
      throw invalid(`"${format}" is no format that Spoor imports.`, 'format');
    }
    const { all } = await visibleSources(services.workspace, caller.tenantId);
    const stored = all.find((each) => each.tenantId === caller.tenantId && each.name === name);
    if (stored?.kind === 'sensor') requireKind(stored, 'feed');

    const sealedKey = key ? sealSecret(services.config.dataDir, key) : null;
    const settings = { address, format: format || null, everyHours, sealedKey };
    await addSource(services, caller, name, { ...settings, added: 'feed' });
    return recordAfterEdit(services, caller, name);
  },

  async 'POST /api/v1/watched-folders'({ services, caller, input: { name, path } }) {
    await checkFolder(path, services.config.dataDir);
    await addSource(services, caller, name, { address: path, added: 'folder' });
    return recordAfterEdit(services, caller, name);
  },

  async 'POST /api/v1/live-sources/:name'({ services, caller, input }) {
    const source = await requireLiveSource(services, { ...caller, name: input.name });
    await editSource(services, caller, source, input);
    return recordAfterEdit(services, caller, source.name);
  },

  async 'DELETE /api/v1/live-sources/:name'({ services, caller, input: { name } }) {
    await removeSource(services, caller, await requireLiveSource(services, { ...caller, name }));
    return { success: true };
  },

  async 'POST /api/v1/live-sources/:name/test'({ services, caller, input: { name } }) {
    const source = await requireLiveSource(services, { ...caller, name });
    if (!isProvider(source)) throw invalid('A feed or a folder is tested by updating it.');
    return testProvider(services, caller, source);
  },

  async 'POST /api/v1/live-sources/:name/run'({ services, caller, input: { name } }) {
    const source = await requireLiveSource(services, { ...caller, name });
    const held = isProvider(source)
      ? await whyNotAsked(services, source)
      : await whyNoUpdate(services, source);
    if (held) throw conflict(held);
    if (isProvider(source)) await repeatFailed(services.workspace, source);
    else await queueUpdate(services, source);
    return recordAfterEdit(services, caller, source.name);
  },
} satisfies Partial<Handlers<typeof liveRoutes>>;
