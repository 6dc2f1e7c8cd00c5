import { DAY_MS } from '#contract/time.ts';
import { type HttpReply, OutboundError } from '#server/platform/outbound/outbound.ts';
import { jsonObject, requireList, requireOk } from '#server/providers/replies.ts';
import { joinPath, ServiceFault } from '#server/providers/service.ts';
import type { Feed, FeedCall } from './feed.ts';

const MOST_DAYS = 7;
const TOO_LARGE = 413;
const access = {
  key: { label: 'abuse.ch Auth-Key', required: true },
  terms: 'The key is free under fair use. Commercial use may need a subscription.',
};

/** A week's reply can be too large or too slow, and the API has no paging, so ask for fewer days. */
async function fetchDays(
  call: FeedCall,
  days: number,
): Promise<{ reply: HttpReply; days: number }> {
  try {
    const reply = await call.outbound.http({
      url: call.address,
      method: 'POST',
      headers: { 'auth-key': call.key, 'content-type': 'application/json' },
      body: JSON.stringify({ query: 'get_iocs', days }),
      slow: true,
    });
    if (days === 1 || (reply.status < 500 && reply.status !== TOO_LARGE)) return { reply, days };
  } catch (error) {
    const mayBeSize =
      error instanceof OutboundError && ['timeout', 'failed'].includes(error.outcome);
    if (days === 1 || !mayBeSize) throw error;
  }
  return fetchDays(call, Math.floor(days / 2));
}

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
    const wanted = Math.max(1, Math.min(missed, MOST_DAYS));
    const { reply, days } = await fetchDays(call, wanted);
    const { query_status: status, data } = jsonObject(requireOk(reply));
    if (status === 'unknown_auth_key') throw new ServiceFault('needs-key', 'It needs a valid key.');
    if (status !== 'no_result' && requireList(data).length > 0) {
      await call.importBytes('threatfox.json', reply.body);
    }
    return days < wanted ? `only ${days} of the last ${wanted} days could be fetched` : undefined;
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
