import { mispEvent, uuid } from '#server/importers/intel/intel.fixture.ts';

export async function seedAccess({ analyst }, secret) {
  const query = 'named.example';
  const attributes = [
    ['domain', query, { comment: secret }],
    ['domain', `${secret}.test`],
    ['md5', 'ab'.repeat(16), { comment: secret }],
  ];
  const Tag = [{ name: secret }, { name: `misp-galaxy:threat-actor="Heron"` }];
  await analyst.upload(mispEvent(1, attributes, { info: secret, Tag }));
  const own = await analyst.call('POST /api/v1/articles', { title: secret });
  const [guid, id] = [uuid(1), 'heron'];
  await analyst.call('POST /api/v1/articles/:guid/tags', { guid, tags: ['watched'] });

  return {
    'GET /pt/v2/articles/indicator': { query },
    'GET /pt/v2/articles/:guid': { guid },
    'GET /api/v1/articles/:guid/coverage': { guid },
    'GET /api/v1/articles/:guid/indicators': { guid },
    'PUT /api/v1/articles/:guid/roles': { guid, values: [query], role: 'indicator' },
    'GET /api/v1/articles/:guid/export': { guid, format: 'csv' },
    'POST /api/v1/articles/extract': { text: query },
    'POST /api/v1/articles': { title: 'Ours' },
    'PUT /api/v1/articles/:guid': { guid: own.guid, title: 'Changed' },
    'PUT /api/v1/imports/roles': {
      article: { guid: 'coming', title: 'Coming' },
      values: [{ type: 'domain', value: 'coming.example' }],
      role: 'context',
    },
    'DELETE /api/v1/articles/:guid': { guid: own.guid },
    'POST /api/v1/articles/:guid/tags': { guid, tags: ['other'] },
    'PUT /api/v1/articles/:guid/tags': { guid, tags: ['other'] },
    'DELETE /api/v1/articles/:guid/tags': { guid, tags: ['watched'] },
    'GET /pt/v2/intel-profiles/indicator': { query },
    'GET /pt/v2/intel-profiles/:id': { id },
    'GET /pt/v2/intel-profiles/:id/indicators': { id },
    'GET /api/v1/profiles/:id/coverage': { id },
    'GET /api/v1/profiles/:id/breakdown': { id },
    'GET /api/v1/profiles/:id/indicators': { id },
  };
}
