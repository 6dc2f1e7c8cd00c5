import { expect, onTestFinished, test } from 'vitest';
import { startInstance } from '#testing/instance.ts';

/** Records of use and of how far background work has come, which outlast the demo. */
const LASTING = /audit|users|apiKeys|usage|history|jobs|cursors|progress|matchBases/i;

async function rowCounts({ workspace, reference }) {
  const counts = {};
  for (const db of [workspace, reference]) {
    for (const { name } of await db.introspection.getTables()) {
      if (LASTING.test(name)) continue;
      counts[name] = (await db.selectFrom(name).selectAll().execute()).length;
    }
  }
  return counts;
}

test('the demo loads through the real importers, its examples have data, and it goes in one step', async () => {
  const instance = await startInstance();
  onTestFinished(() => instance.stop());
  const { admin, stranger, services } = instance;
  await admin.call('POST /pt/v2/actions/tags', { query: 'mine.example', tags: ['mine'] });
  const before = await rowCounts(services);

  await admin.call('POST /api/v1/demo');
  await instance.settled();
  const { state, examples } = await admin.call('GET /api/v1/demo');
  expect([state, examples.length > 3]).toEqual(['loaded', true]);
  expect((await admin.call('GET /api/v1/session')).demo).toBe(true);
  expect((await stranger.call('GET /api/v1/sources')).total).toBe(0);
  for (const { file, state: ended, rejected } of (
    await admin.call('GET /api/v1/imports', { size: 100 })
  ).results) {
    expect({ file, ended, rejected }).toEqual({ file, ended: 'done', rejected: 0 });
  }
  expect(
    (await admin.call('GET /pt/v2/dns/passive', { query: examples[0].value })).totalRecords,
  ).toBeGreaterThan(0);

  await admin.call('DELETE /api/v1/demo');
  await instance.settled();
  expect(await rowCounts(services)).toEqual(before);
  expect(await services.sightings.sourceTotals()).toEqual([]);
  expect((await admin.call('GET /api/v1/session')).demo).toBe(false);
});
