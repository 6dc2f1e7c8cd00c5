import { DEFAULT_OUTBOUND } from '#server/platform/config.ts';
import { feeds } from '#server/providers/feeds/registry.ts';
import { providers } from '#server/providers/registry.ts';
import { selfSigned } from './certificate.ts';
import { startDns } from './dns.ts';
import { startWeb } from './web.ts';
import { startWhois } from './whois.ts';

const NO_INFORMATION = { status: 404, body: { detail: 'No information available' } };

/** How each provider says that it knows nothing. */
export const NOTHING_KNOWN = {
  'crt.sh': { body: [] },
  certspotter: { body: [] },
  mnemonic: { body: { responseCode: 200, count: 0, data: [] } },
  circl: { body: '' },
  otx: { body: { count: 0, passive_dns: [] } },
  virustotal: { status: 404, body: { error: { code: 'NotFoundError' } } },
  urlscan: ({ headers }) => ({
    body: { total: 0, results: [], ...(!headers['api-key'] && { search_date_limit_days: 30 }) },
  }),
  shodan: { status: 404, body: { error: 'No information available for that IP.' } },
  internetdb: NO_INFORMATION,
  peer: { body: { totalRecords: 0, results: [] } },
};

/**
 * The whole outside world, on loopback. Every provider and feed is at `/<its name>` of `web`, and
 * RDAP's registry at `/registry`. Names resolve only through `dns`, and `site` stands for any
 * target. Give `outbound` to `startInstance`, or `flags` to `spoor serve`.
 */
export async function startInternet({ delayMs = 0 } = {}) {
  const web = await startWeb(undefined, delayMs);
  const site = await startWeb(selfSigned('shop.example', 'www.shop.example'), delayMs);
  const [dns, whois] = [await startDns(delayMs), await startWhois()];

  const services = [...providers.filter(({ party }) => party === 'provider'), ...feeds];
  const addresses = {
    ...Object.fromEntries(services.map(({ name }) => [name, `${web.url}/${name}`])),
    'cisa-kev-mirror': `${web.url}/mirror-of-kev`,
    whois: `whois://${whois.host}`,
    'live-tls': `https://{host}:${site.port}`,
    'live-page': `https://{host}:${site.port}/`,
  };

  /** Forgets the requests so far, and has every provider know nothing. */
  function reset() {
    web.reset();
    site.reset();
    dns.queries.length = whois.queries.length = 0;
    for (const [name, reply] of Object.entries(NOTHING_KNOWN)) web.serve(`/${name}/`, reply);
    const keys = ['example', 'com', '192.0.0.0/8', '198.0.0.0/8', '203.0.0.0/8', '64496-64511'];
    web.serve('/rdap/', { body: { services: [[keys, [`${web.url}/registry`]]] } });
    web.serve('/registry/', { status: 404 });
  }
  reset();

  const pairs = Object.entries(addresses).map((pair) => pair.join('='));
  return {
    web,
    site,
    dns,
    whois,
    reset,
    outbound: { ...DEFAULT_OUTBOUND, allow: ['127.0.0.1'], dnsServers: [dns.server], addresses },
    flags: [
      '--allow-outbound=127.0.0.1',
      `--dns-servers=${dns.server}`,
      `--source-addresses=${pairs.join(',')}`,
    ],
    /** How many requests and queries have arrived anywhere. */
    calls: () =>
      web.requests.length + site.requests.length + dns.queries.length + whois.queries.length,
    stop: () => Promise.all([web, site, dns, whois].map((server) => server.stop())),
  };
}
