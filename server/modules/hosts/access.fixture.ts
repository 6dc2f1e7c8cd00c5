import { jsonLines } from '#testing/facts.ts';

/** Also covers the networks and pivots modules, which read the same data. */
export async function seedAccess({ analyst }, secret) {
  const query = 'scanned.example';
  const address = '192.0.2.200';
  await analyst.upload(
    jsonLines({
      timestamp: '2024-03-01T10:00:00Z',
      url: `https://${secret}.${query}`,
      input: query,
      host: address,
      failed: false,
      webserver: 'nginx/1.24.0',
      header: { set_cookie: `sid=1; domain=${query}`, location: `https://${secret}.test/` },
      body: 'UA-1234567-1',
    }),
  );
  await analyst.upload(`192.0.2.0\t192.0.2.255\t64496\tNL\t${secret}\n`);

  const examples = {
    'GET /pt/v2/trackers/search': { query: 'UA-1234567-1' },
    'GET /pt/v2/services': { query },
    'GET /pt/v2/cards/summary': { query: address },
    'GET /pt/v2/enrichment/bulk': { query: [address] },
    'GET /api/v1/networks': { query: 'AS64496' },
    'POST /api/v1/lookups': { values: [address] },
    'POST /api/v1/pivots/counts': { pivots: [{ kind: 'cookie', value: 'sid' }] },
  };
  for (const attribute of ['components', 'trackers', 'cookies', 'pairs']) {
    examples[`GET /pt/v2/host-attributes/${attribute}`] = { query, direction: 'children' };
  }
  const sought = {
    components: 'nginx',
    trackers: 'UA-1234567-1',
    'cookies/name': 'sid',
    'cookies/domain': query,
  };
  for (const [path, value] of Object.entries(sought)) {
    examples[`GET /pt/v2/${path}/:value/hosts`] = { value };
    examples[`GET /pt/v2/${path}/:value/addresses`] = { value };
  }
  return examples;
}
