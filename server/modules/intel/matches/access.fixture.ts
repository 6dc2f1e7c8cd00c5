import { asks } from './sensor.fixture.ts';

export async function seedAccess({ analyst }, secret) {
  const query = 'contacted.example';
  await analyst.upload(asks('10.0.0.5', `${secret}.${query}`));
  await analyst.upload(query, { file: 'contacted-iocs.txt' });
  const { results } = await analyst.call('GET /api/v1/matches');

  return {
    'POST /api/v1/matches/state': { ids: results.map(({ id }) => id), state: 'dismissed' },
    'GET /api/v1/matches/:id': { id: results[0].id },
    'POST /api/v1/matches/:id/project': { id: results[0].id },
    'GET /api/v1/contacts': { query },
  };
}
