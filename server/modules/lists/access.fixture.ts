import { daysAgo, mispEvent } from '#server/importers/intel/intel.fixture.ts';

export async function seedAccess({ admin, analyst }, secret) {
  const reported = [
    ['domain', `${secret}-listed.example`],
    ['domain', 'listed.wikipedia.org'],
  ];
  await analyst.upload(mispEvent(19, reported, { info: secret, date: daysAgo(1) }));
  const { id, url } = await admin.call('POST /api/v1/lists', { name: `List ${secret}` });
  const spare = await admin.call('POST /api/v1/lists', { name: `Spare ${secret}` });
  await (await fetch(url)).text();
  const readers = await admin.call('GET /api/v1/lists/:id/readers', { id });
  const rehearsal = await admin.call('GET /api/v1/lists/:id/rehearsal', { id });
  const values = ['listed.wikipedia.org'];

  return {
    'GET /api/v1/lists': {},
    'POST /api/v1/lists': { name: 'Another list' },
    'GET /api/v1/lists/:id': { id },
    'PUT /api/v1/lists/:id': { id, maxSize: 1000 },
    'DELETE /api/v1/lists/:id': { id: spare.id },
    'POST /api/v1/lists/:id/secret': { id },
    'GET /api/v1/lists/:id/entries': { id },
    'POST /api/v1/lists/:id/releases': { id, values },
    'DELETE /api/v1/lists/:id/releases': { id, values },
    'GET /api/v1/lists/:id/history': { id },
    'GET /api/v1/lists/:id/readers': { id },
    'DELETE /api/v1/lists/:id/readers/:reader': { id, reader: readers.results[0].id },
    'GET /api/v1/lists/:id/rehearsal': { id },
    'POST /api/v1/rehearsals': { list: id },
    'GET /api/v1/rehearsals/:id': { id: rehearsal.id },
    'GET /api/v1/blocks': { value: 'listed.wikipedia.org' },
    'POST /api/v1/blocks': { value: 'blocked.example', list: id },
    'DELETE /api/v1/blocks': { value: 'blocked.example' },
  };
}
