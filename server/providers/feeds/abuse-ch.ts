import { DAY_MS } from '#contract/time.ts';
import { jsonObject, requireList, requireOk } from '#server/providers/replies.ts';
import { joinPath, ServiceFault } from '#server/providers/service.ts';
import type { Feed } from './feed.ts';

const MOST_DAYS = 7;
const access = {
  key: { label: 'abuse.ch Auth-Key', required: true },
  terms: 'The key is free under fair use. Commercial use may need a subscription.',
};

export const threatFox: Feed = {
  name: 'threatfox',
  label: 'ThreatFox',
  description: 'Recent indicators of malware, from abuse.ch.',
  website: 'https://threatfox.abuse.ch/',
  address: 'https://threatfox-api.abuse.ch/api/v1/',
  ...access,
  format: 'threatfox',
  everyHours: 1,

  async run(call) {
    const missed = Math.ceil((call.now - (call.lastSuccessAt ?? 0)) / DAY_MS);
    const reply = await call.outbound.http({
      url: call.address,
      method: 'POST',
      headers: { 'auth-key': call.key, 'content-type': 'application/json' },
      body: JSON.stringify({ query: 'get_iocs', days: Math.max(1, Math.min(missed, MOST_DAYS)) }),
    });
    const { query_status: status, data } = jsonObject(requireOk(reply));
    if (status === 'no_result') return;
    if (status === 'unknown_auth_key') throw new ServiceFault('needs-key', 'It needs a valid key.');
    if (requireList(data).length > 0) await call.importBytes('threatfox.json', reply.body);
  },
};

export const urlhaus: Feed = {
  name: 'urlhaus',
  label: 'URLhaus',
  description: 'URLs that served malware in the last 30 days, from abuse.ch.',
  website: 'https://urlhaus.abuse.ch/',
  address: 'https://urlhaus-api.abuse.ch/v2/files/exports',
  ...access,
  format: 'urlhaus',
  everyHours: 6,
  run: (call) =>
    call.importUrl('recent.csv', {
      url: joinPath(call.address, `${encodeURIComponent(call.key)}/recent.csv`),
    }),
};
