import { mispEvent } from '#server/importers/intel/intel.fixture.ts';

export async function seedAccess({ analyst }, secret) {
  const query = 'ill-famed.example';
  const attributes = [
    ['domain', query],
    ['md5', 'cd'.repeat(16)],
  ];
  await analyst.upload(mispEvent(2, attributes, { info: secret, Orgc: { name: secret } }));

  return {
    'GET /pt/v2/reputation': { query },
    'POST /api/v1/reputation': { queries: [query] },
    'GET /api/v1/mentions': { query },
    'GET /pt/v2/enrichment/malware': { query },
    'GET /pt/v2/enrichment/osint': { query },
    'GET /pt/v2/enrichment/bulk/malware': { query: [query] },
    'GET /pt/v2/enrichment/bulk/osint': { query: [query] },
  };
}
