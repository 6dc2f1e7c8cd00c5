import { asks } from '#server/modules/intel/matches/sensor.fixture.ts';

export async function seedAccess({ analyst }, secret) {
  await analyst.upload(asks('10.0.0.6', `${secret}.event.example`));
  return { 'GET /api/v1/events': { machine: '10.0.0.6' } };
}
