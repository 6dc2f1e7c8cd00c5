import { MINUTE_MS } from '#contract/time.ts';
import type { Config } from '#server/platform/config.ts';
import { explain } from '#server/platform/outbound/explain.ts';
import { systemNetwork } from '#server/platform/outbound/network.ts';
import { endpointOf, headerOf, type HttpReply } from '#server/platform/outbound/outbound.ts';
import type { Diagnosis } from './diagnosis.ts';

const PROXY_TIMEOUT_MS = 5000;
/** One-time codes stop working at about a minute. */
const SKEW_MS = { warning: MINUTE_MS, failed: 5 * MINUTE_MS };

/** How far our clock is ahead of a reply's. A cache keeps the `Date` and counts the `Age`. */
export function skewOf(reply: HttpReply): number {
  const date = Date.parse(headerOf(reply, 'date') ?? '');
  return Date.now() - date - Number(headerOf(reply, 'age')) * 1000;
}

/** One server's clock may be wrong too, so the middle one counts. */
export function checkClock(skews: number[]): Diagnosis {
  const check = 'clock';
  const known = skews.filter(Number.isFinite).toSorted((a, b) => a - b);
  const skew = known[Math.floor((known.length - 1) / 2)];
  if (skew === undefined) return { check, result: 'skipped', detail: 'No reply gave the time.' };

  const result = (['failed', 'warning'] as const).find((level) => Math.abs(skew) > SKEW_MS[level]);
  if (!result) return { check, result: 'ok', detail: 'It agrees with the replies.' };
  const minutes = Math.round(Math.abs(skew) / MINUTE_MS).toLocaleString('en');
  const detail = `It is ${minutes} min ${skew > 0 ? 'ahead of' : 'behind'} the replies.`;
  return { check, result, detail };
}

/** `sources` are the findings on the providers and feeds, whose calls went through it. */
export async function checkProxy({ outbound }: Config, sources: Diagnosis[]): Promise<Diagnosis> {
  const check = 'proxy';
  if (!outbound.proxy) return { check, result: 'ok', detail: 'None is set, so calls are direct.' };
  const url = new URL(outbound.proxy);
  if (sources.every(({ result }) => result === 'skipped')) {
    return { check, result: 'skipped', detail: `Nothing may be asked through ${url.host}.` };
  }

  const { host, port } = endpointOf(url, url.protocol === 'https:' ? 443 : 80);
  try {
    (await systemNetwork([]).connect(host, port, AbortSignal.timeout(PROXY_TIMEOUT_MS))).destroy();
  } catch (error) {
    return { check, result: 'failed', detail: explain(error, url.host, PROXY_TIMEOUT_MS).message };
  }
  const refused = sources.filter(({ detail }) => detail.includes('The proxy'));
  if (refused.length === 0) return { check, result: 'ok', detail: `${url.host} refused no call.` };
  const names = refused.map((each) => each.check).join(', ');
  return { check, result: 'failed', detail: `${url.host} does not pass the calls of ${names}.` };
}
