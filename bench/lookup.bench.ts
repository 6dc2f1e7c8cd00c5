import assert from 'node:assert/strict';
import type { Input } from '#contract/routes.ts';
import {
  addressOf,
  BUSY_ADDRESS,
  BUSY_NAMES,
  MANY_RECORDS,
  manySightings,
  nameOf,
} from './dns-data.ts';
import { percentile, report, reportLatency, scratchFolder, timeMs } from './harness.ts';
import { editTimesDuring, serve } from './spoor.ts';

const OTHER_LISTINGS: Record<string, Partial<Input<'GET /pt/v2/dns/passive'>>> = {
  'sorted by name': { sort: 'resolve', order: 'asc' },
  'sorted by first seen': { sort: 'firstSeen' },
  'filtered by text': { filter: 'login' },
  'filtered by day': { start: '2024-03-10', end: '2024-03-12' },
};

export async function run(): Promise<void> {
  const server = await serve(scratchFolder(await manySightings()));
  const someRecord = (index: number): number =>
    BUSY_NAMES + ((index * 104_729) % (MANY_RECORDS - BUSY_NAMES));

  /** What the page asks for as it opens: the first rows with their total, and the heatmap. */
  async function openLookup(query: string): Promise<number> {
    const [page, activity] = await Promise.all([
      server.call('GET /pt/v2/dns/passive', { query, size: 25, group: 'resolutions' }),
      server.call('GET /api/v1/dns/activity', { query }),
    ]);
    assert.equal(page.totalRecords, activity.total);
    return page.totalRecords;
  }

  const target = { calls: 500, atMostMs: 50 };
  await reportLatency('A name', target, async (index) => {
    assert.equal(await openLookup(nameOf(someRecord(index))), 1);
  });
  await reportLatency('An address', target, async (index) => {
    assert.ok((await openLookup(addressOf(someRecord(index)))) > 0);
  });
  await reportLatency(`An address with ${BUSY_NAMES} names`, target, async () => {
    assert.equal(await openLookup(BUSY_ADDRESS), BUSY_NAMES);
  });

  const search = (query: string) => server.call('GET /api/v1/names', { query });
  await reportLatency('A rare keyword', { calls: 200, atMostMs: 100 }, async (index) => {
    assert.ok((await search(nameOf(someRecord(index)).split('.')[1] ?? '')).total >= 10);
  });
  await reportLatency(
    'A keyword in a tenth of all names',
    { calls: 100, atMostMs: 100 },
    async () => {
      assert.ok((await search('login')).partial);
    },
  );

  const heavyReads = (async () => {
    for (const [label, listing] of Object.entries(OTHER_LISTINGS)) {
      const read = () =>
        server.call('GET /pt/v2/dns/passive', { query: BUSY_ADDRESS, size: 25, ...listing });
      const times = [await timeMs(read), await timeMs(read), await timeMs(read)];
      report(`That address, ${label}, slowest of 3`, Math.max(...times), 'ms', 1000);
    }
  })();
  report(
    'Edits meanwhile, p99',
    percentile(await editTimesDuring(server, heavyReads), 0.99),
    'ms',
    100,
  );
  await server.stop();
}
