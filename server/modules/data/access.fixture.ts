import { eveReply } from '#testing/dns-lines.ts';

export async function seedAccess({ admin }, secret) {
  const log = eveReply('2024-03-01T10:00:00Z', ['data.example', 'A', '192.0.2.2']);
  const { id } = await admin.upload(log, { file: `${secret}.json`, source: secret });
  const spare = await admin.upload(log, { file: `${secret}.json`, source: secret });
  const [source] = (await admin.call('GET /api/v1/sources', { filter: secret })).results;
  return {
    'GET /api/v1/imports/:id': { id },
    'GET /api/v1/imports/:id/effects': { id },
    'POST /api/v1/imports/:id/cancel': { id },
    'DELETE /api/v1/imports/:id': { id: spare.id },
    'DELETE /api/v1/sources/:id/days': { id: source.id, start: '2020-01-01' },
    'POST /api/v1/sources/:id': { id: source.id, vantage: 'outside' },
    'DELETE /api/v1/sources/:id': { id: source.id },
  };
}
