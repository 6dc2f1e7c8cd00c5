import type { Value } from '#contract/values/values.ts';
import { decodeText, detectEncoding } from '#server/importers/decode.ts';
import { readWhois } from '#server/importers/registration/whois.ts';
import { type Endpoint, endpointOf, type Outbound } from '#server/platform/outbound/outbound.ts';
import { followReferral, type ReferredReply } from './referral.ts';
import { ServiceFault } from './service.ts';

const WHOIS_PORT = 43;
const REFERRALS = 2;
const FROM_ROOT = /^(?:refer|whois):[ \t]*(\S+)/im;
const FROM_REGISTRY = /^[ \t]*(?:Registrar WHOIS Server|ReferralServer):[ \t]*(\S+)/im;

/** Servers that need more than the bare value to give the whole record. */
function queryLine({ host }: Endpoint, { type, text }: Value): string {
  if (host.endsWith('.verisign-grs.com')) return `domain ${text}`;
  if (host === 'whois.denic.de') return `-T dn,ace ${text}`;
  if (host === 'whois.jprs.jp') return `${text}/e`;
  if (host !== 'whois.arin.net') return text;
  if (type === 'asn') return `a + ${text.slice('AS'.length)}`;
  return `${type === 'cidr' ? 'r' : 'n'} + ${text}`;
}

/** Null for anything but a WHOIS server, such as a registrar's web form. */
export function whoisServer(text = ''): Endpoint | null {
  const url = URL.parse(text.includes('://') ? text : `whois://${text}`);
  return url?.protocol === 'whois:' && url.hostname ? endpointOf(url, WHOIS_PORT) : null;
}

async function query(outbound: Outbound, server: Endpoint, value: Value): Promise<string> {
  const bytes = await outbound.exchange(server, `${queryLine(server, value)}\r\n`);
  return decodeText(bytes, await detectEncoding(bytes));
}

/** Asks the root which registry holds the value, then that registry, then whom it refers to. */
export async function askWhois(
  outbound: Outbound,
  root: Endpoint,
  value: Value,
): Promise<ReferredReply> {
  const registry = whoisServer(FROM_ROOT.exec(await query(outbound, root, value))?.[1]);
  if (!registry) throw new ServiceFault('failed', 'Its registry has no RDAP or WHOIS server.');

  let server = registry;
  let text = await query(outbound, server, value);
  let answer: ReferredReply = { reply: readWhois(text, value.text) };
  for (let hop = 0; hop < REFERRALS && !answer.missing; hop++) {
    const next = whoisServer(FROM_REGISTRY.exec(text)?.[1]);
    if (!next || (next.host === server.host && next.port === server.port)) break;
    server = next;
    answer = await followReferral(answer.reply, async () => {
      text = await query(outbound, next, value);
      return readWhois(text, value.text);
    });
    // A registrar names itself again, often by another of its names.
    if (value.type === 'domain') break;
  }
  return answer;
}
