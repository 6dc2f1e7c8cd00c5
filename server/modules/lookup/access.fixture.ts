import { eveReply } from '#testing/dns-lines.ts';

export async function seedAccess({ analyst }, secret) {
  const query = 'access.example';
  await analyst.upload(
    eveReply(
      '2024-03-01T10:00:00Z',
      [query, 'CNAME', `${secret}.${query}`],
      [`${secret}.${query}`, 'A', '192.0.2.1'],
    ),
  );
  await analyst.call('POST /api/v1/tags', {
    queries: [query, `${secret}.example`],
    tags: [secret, 'watched'],
  });
  await analyst.call('POST /pt/v2/actions/classification', { query, classification: 'malicious' });

  const examples = {
    'GET /pt/v2/actions/tags/search': { query: 'watched' },
    'POST /api/v1/tags': { queries: [query], tags: ['other'] },
    'DELETE /api/v1/tags': { queries: [query], tags: ['watched'] },
    'GET /pt/v2/actions/bulk/classification': { query: [query] },
    'POST /pt/v2/actions/bulk/classification': { queries: [query], classification: 'suspicious' },
    'POST /pt/v2/actions/classification': { query, classification: 'suspicious' },
  };
  const pdns = ['dns/passive', 'dns/passive/unique', 'dns/search/keyword'];
  for (const path of [
    ...pdns,
    'enrichment',
    'enrichment/subdomains',
    'actions/tags',
    'actions/classification',
  ]) {
    examples[`GET /pt/v2/${path}`] = { query };
  }
  for (const path of ['dns/activity', 'subdomains', 'names', 'seen']) {
    examples[`GET /api/v1/${path}`] = { query };
  }
  for (const method of ['POST', 'PUT', 'DELETE']) {
    examples[`${method} /pt/v2/actions/tags`] = { query, tags: ['watched'] };
  }
  for (const flag of ['ever-compromised', 'dynamic-dns', 'sinkhole']) {
    examples[`GET /pt/v2/actions/${flag}`] = { query };
    examples[`POST /pt/v2/actions/${flag}`] = { query, status: true };
  }
  return examples;
}
