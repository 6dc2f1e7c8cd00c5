import { cpe, kevCatalogue, nvdPage, nvdRecord } from '#testing/cve-files.ts';
import { scanOf } from '#testing/surface.ts';

export async function seedAccess({ admin, analyst, settled }, secret) {
  const cve = 'CVE-2024-7001';
  const descriptions = [{ lang: 'en', value: secret }];
  const software = { 443: 'f5:nginx:1.19.0', 8443: 'php:php' };
  const matches = [cpe('a:f5:nginx'), cpe('a:php:php')];
  await analyst.upload(nvdPage(nvdRecord(cve, 9.8, matches, { descriptions })));
  await analyst.upload(kevCatalogue([cve]));
  await analyst.upload(scanOf(1, { [`${secret}.surface.example`]: software }));
  await analyst.upload(scanOf(1, { [`${secret}.contractor.example`]: software }));
  await analyst.call('POST /api/v1/inventory/seeds', { values: ['surface.example'] });
  const supplier = { name: `${secret} contractor`, seeds: ['contractor.example'] };
  const { id: vendor } = await analyst.call('POST /api/v1/vendors', supplier);
  await settled();
  const { results } = await analyst.call('GET /api/v1/attack-surface/findings', { cve });

  const tag = 'owned';
  await admin.call('POST /v0/workspace/tag', { tags: [{ name: tag, color: 'red' }] });
  const rule = { kind: 'tag', label: tag, owner: `${secret} team` };
  const { id } = await analyst.call('PUT /api/v1/attack-surface/owner-rules', rule);
  const team = await analyst.call('PUT /api/v1/attack-surface/teams', {
    name: secret,
    members: [],
  });

  const examples = {
    'PUT /api/v1/attack-surface/due-periods': { high: 3, medium: 14, low: 60 },
    'PUT /api/v1/attack-surface/teams': { name: 'Web', members: [] },
    'DELETE /api/v1/attack-surface/teams/:id': { id: team.id },
    'PUT /api/v1/attack-surface/owner-rules': rule,
    'DELETE /api/v1/attack-surface/owner-rules/:id': { id },
    'GET /pt/v2/attack-surface/third-party/:vendor': { vendor },
    'GET /pt/v2/vuln-intel/article/:cve': { cve },
    'GET /api/v1/cves': { query: '2024-7' },
    'GET /api/v1/attack-surface/changes': { vendor, start: '2020-01-01' },
    'POST /api/v1/attack-surface/triage': { targets: [{ finding: results[0].id }], action: 'fix' },
    'PUT /api/v1/attack-surface/settings': { includeInternal: true },
  };
  for (const path of [
    'summary',
    'report',
    'assets',
    'observations',
    'fixes',
    'findings',
    'unknown-versions',
    'unknown-products',
  ]) {
    examples[`GET /api/v1/attack-surface/${path}`] = { vendor };
  }
  const paths = ['*priority/:level', '*insight/:insight', 'vuln-intel/*components'];
  for (const path of [...paths, 'vuln-intel/*cves', 'vuln-intel/*cves/:cve/observations']) {
    const input = { level: 'high', insight: 101, cve };
    const route = `GET /pt/v2/attack-surface/${path}`;
    examples[route.replace('*', '')] = input;
    examples[route.replace('*', 'third-party/:vendor/')] = { ...input, vendor };
  }
  return examples;
}
