import { daysAgo, mispEvent } from '#server/importers/intel/intel.fixture.ts';

export async function seedAccess({ analyst }, secret) {
  await analyst.upload(
    mispEvent(7, [['domain', 'made-up.wikipedia.org']], { info: secret, date: daysAgo(1) }),
  );

  return {
    'GET /api/v1/intel/ageing': {},
    'PUT /api/v1/intel/ageing': { periods: { address: 90 } },
    'GET /api/v1/intel/review': {},
  };
}
