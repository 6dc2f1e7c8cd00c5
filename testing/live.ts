import { setTimeout as sleep } from 'node:timers/promises';
import { providers } from '#server/providers/registry.ts';
import { startInstance } from './instance.ts';
import { startInternet } from './stand-ins/internet.ts';

export const TEST_KEY = 'marker-user:marker-key';

/** An instance whose only internet is the stand-ins. Stopping it stops them too. */
export async function startConnected({ level = null } = {}) {
  const internet = await startInternet();
  const instance = await startInstance({ outbound: internet.outbound });
  if (level) await instance.admin.call('PUT /api/v1/contact', { level });
  const stop = () => instance.stop().then(internet.stop);
  return { instance: { ...instance, stop }, internet, web: internet.web, admin: instance.admin };
}

/** Switches on exactly these providers, each with a key if it takes one, and with no rate to wait for. */
export async function useProviders(admin, names) {
  const { results } = await admin.call('GET /api/v1/live-sources');
  for (const { name, key } of providers) {
    const enabled = names.includes(name);
    if (!enabled && !results.find((source) => source.name === name).enabled) continue;
    const settings = { acceptTerms: true, perMinute: 60_000, key: key && TEST_KEY };
    await admin.call('POST /api/v1/live-sources/:name', {
      name,
      enabled,
      ...(enabled && settings),
    });
  }
}

/** Resolves when no question waits its turn, every answer is stored, and all that follows is done. */
export async function answered({ services, settled }) {
  const unfinished = services.workspace
    .selectFrom('answers')
    .select('id')
    .where('state', 'in', ['queued', 'asking', 'storing']);
  do {
    while (await unfinished.executeTakeFirst()) await sleep(5);
    await settled();
  } while (await unfinished.executeTakeFirst());
}

/** Asks as the dashboard does, waits, and returns each provider's answer by its name. */
export async function ask(instance, client, query, options = {}) {
  await client.call('POST /api/v1/answers', { query, ...options });
  await answered(instance);
  const { results } = await client.call('GET /api/v1/answers', { query });
  return Object.fromEntries(results.map((answer) => [answer.provider, answer]));
}

/** What is stored about a name or an address, as sorted `TYPE answer` lines. */
export async function storedDns(client, query, options = {}) {
  const { results } = await client.call('GET /pt/v2/dns/passive', {
    query,
    timeout: 0,
    ...options,
  });
  return results.map(({ recordType, resolve }) => `${recordType} ${resolve}`).sort();
}

export async function liveSource(client, name) {
  const { results } = await client.call('GET /api/v1/live-sources');
  return results.find((source) => source.name === name);
}
