import { asks } from '#server/modules/intel/matches/sensor.fixture.ts';
import { leases } from './machines.fixture.ts';

export async function seedAccess({ analyst }, secret) {
  const address = '10.0.0.8';
  await analyst.upload(
    leases(address, '00:00:5e:00:53:08', secret) + asks(address, `${secret}-new.example`),
  );
  return {
    'GET /api/v1/machines': {},
    'POST /api/v1/machines/names': { machines: [{ address }] },
    'GET /api/v1/machines/:address': { address },
    'PUT /api/v1/machines/:address': { address, owner: 'Accounts' },
    'GET /api/v1/machines/:address/activity': { address },
    'GET /api/v1/machines/:address/timeline': { address },
    'GET /api/v1/new-domains': { end: '2024-02-10' },
    'GET /api/v1/network': {},
  };
}
