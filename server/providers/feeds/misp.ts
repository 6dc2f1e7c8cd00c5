import { asNumber, asObject, isObject } from '#server/lib/json.ts';
import { jsonObject, requireOk, unexpected } from '#server/providers/replies.ts';
import { joinPath } from '#server/providers/service.ts';
import { type Feed, type FeedCall, importEach } from './feed.ts';

const GALAXIES = ['threat-actor', 'tool', 'backdoor'];
const WARNING_LISTS = [
  'dynamic-dns',
  'sinkholes',
  'parking-domain',
  'parking-domain-ns',
  'url-shortener',
  'lots-project',
  'majestic_million',
  'public-dns-v4',
  'public-dns-v6',
  'cloudflare',
  'akamai',
  'fastly',
];
const UUID = /^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;

export const mispGalaxies: Feed = {
  name: 'misp-galaxy',
  label: 'MISP galaxies',
  description: 'Threat actors, tools and backdoors, with their other names.',
  website: 'https://github.com/MISP/misp-galaxy',
  address: 'https://raw.githubusercontent.com/MISP/misp-galaxy/main/clusters',
  format: 'misp-galaxy',
  everyHours: 168,
  run: (call) =>
    importEach(call, GALAXIES, (name) =>
      call.importUrl(`${name}.json`, { url: joinPath(call.address, `${name}.json`) }),
    ),
};

export const mispWarningLists: Feed = {
  name: 'misp-warninglists',
  label: 'MISP warning lists',
  description: 'Popular sites, shared platforms, resolvers, sinkholes, dynamic DNS and parking.',
  website: 'https://github.com/MISP/misp-warninglists',
  address: 'https://raw.githubusercontent.com/MISP/misp-warninglists/main/lists',
  format: 'misp-warninglist',
  everyHours: 168,
  run: (call) =>
    importEach(call, WARNING_LISTS, (name) =>
      call.importUrl(`${name}.json`, { url: joinPath(call.address, `${name}/list.json`) }),
    ),
};

/** Fetches the events, newest first, whose timestamp in the manifest has changed. */
export async function runMispFeed(call: FeedCall): Promise<void> {
  const base = call.address.replace(/manifest\.json$/, '');
  const headers: Record<string, string> = call.key ? { authorization: call.key } : {};
  const reply = await call.outbound.http({ url: joinPath(base, 'manifest.json'), headers });
  const manifest = Object.entries(jsonObject(requireOk(reply, { keyed: call.key !== '' })));
  if (!manifest.every(([uuid, event]) => UUID.test(uuid) && isObject(event))) throw unexpected('');

  const changed = manifest
    .map(([uuid, event]) => ({ uuid, timestamp: asNumber(asObject(event).timestamp) ?? 0 }))
    .filter(({ uuid, timestamp }) => call.marks.get(uuid) !== String(timestamp))
    .toSorted((a, b) => b.timestamp - a.timestamp);
  const timestamps = new Map(changed.map(({ uuid, timestamp }) => [uuid, timestamp]));
  await importEach(call, [...timestamps.keys()], async (uuid) => {
    const name = `${uuid}.json`;
    call.marks.delete(name);
    await call.importUrl(name, { url: joinPath(base, name), headers });
    call.marks.set(uuid, String(timestamps.get(uuid)));
  });
}

export const mispOsint: Feed = {
  name: 'circl-osint',
  label: 'CIRCL OSINT feed',
  description: 'Public reports with their indicators, as a MISP feed.',
  website: 'https://www.circl.lu/doc/misp/feed-osint/',
  address: 'https://www.circl.lu/doc/misp/feed-osint',
  format: 'misp',
  everyHours: 24,
  run: runMispFeed,
};
