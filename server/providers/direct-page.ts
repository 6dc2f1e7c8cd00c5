import { addPage, analysePage, readSite } from '#server/importers/hosts/page.ts';
import { asText } from '#server/lib/json.ts';
import { headerOf, type HttpReply, OutboundError } from '#server/platform/outbound/outbound.ts';
import type { Headers } from '#server/records/banners.ts';
import { nameOrAddress, type Provider, type ProviderCall, targetUrl } from './provider.ts';

const MAX_PAGE_BYTES = 2 * 1024 ** 2;
const REDIRECTS = 4;

interface Visit {
  url: URL;
  reply: HttpReply;
}

async function visit({ outbound }: ProviderCall, url: URL): Promise<Visit> {
  const reply = await outbound.http({
    url: url.href,
    headers: { accept: 'text/html,*/*' },
    redirects: 0,
    maxBytes: MAX_PAGE_BYTES,
    truncate: true,
    anyCertificate: true,
  });
  return { url, reply };
}

async function frontPage(call: ProviderCall): Promise<Visit> {
  const url = targetUrl(call);
  try {
    return await visit(call, url);
  } catch (error) {
    const mayBePlain = url.protocol === 'https:' && url.port === '';
    if (!mayBePlain || !(error instanceof OutboundError) || error.outcome !== 'failed') throw error;
    url.protocol = 'http:';
    return visit(call, url);
  }
}

/** Where a page leads, if that is the same host. Another host was not agreed to be touched. */
function nextPage({ url, reply }: Visit): URL | null {
  const location = reply.status >= 300 && reply.status < 400 && headerOf(reply, 'location');
  const next = location ? URL.parse(location, url.href) : null;
  const isWebPort = next?.port === '' || next?.port === url.port;
  return next?.hostname === url.hostname && isWebPort ? next : null;
}

export const directPage: Provider = {
  name: 'live-page',
  label: 'Front page',
  description: 'Fetches the front page, for software, trackers, cookies and host pairs.',
  website: null,
  address: 'https://{host}/',
  party: 'target',
  sourceKind: 'scan',
  topics: ['hosts'],
  perMinute: 120,
  freshMs: 60 * 60_000,
  subjectOf: nameOrAddress,

  async *ask(call) {
    let page = await frontPage(call);
    for (let hops = 0; ; hops++) {
      const { headers, body, address } = page.reply;
      yield [{ url: page.url.href, headers, html: body.toString(), address }];
      const next = hops < REDIRECTS && nextPage(page);
      if (!next) return;
      page = await visit(call, next);
    }
  },

  reader: (sink, answer) => (item) => {
    const url = String(item.url);
    const site = readSite(url);
    if (!site) return;
    const facts = analysePage({ url, headers: item.headers as Headers, html: asText(item.html) });
    const address = asText(item.address) ?? site.address;
    addPage(sink, { ...site, address }, { ...facts, tool: 'spoor' }, answer.time);
  },
};
