import { expect, onTestFinished, test } from 'vitest';
import { startInstance } from '#testing/instance.ts';

test('the page, the badge and bulk lookup agree on a real DNS log', async () => {
  const instance = await startInstance();
  onTestFinished(() => instance.stop());
  const { call, uploadSample } = instance.analyst;
  await uploadSample('zeek/wrccdc-dns.log.gz');

  const address = '172.217.11.78';
  const values = [
    'videosearch.ubuntu.com',
    'ise.wrccdc.cpp.edu',
    'http://ise.wrccdc.org/x',
    address,
  ];
  const { results } = await call('POST /api/v1/lookups', { values });
  expect(results.map(({ seen }) => seen)).toEqual(['seen', 'seen', 'not_checked', 'seen']);

  const page = await call('GET /pt/v2/dns/passive', { query: address, group: 'resolutions' });
  const pivots = [{ kind: 'address', value: address }];
  const [badge] = (await call('POST /api/v1/pivots/counts', { pivots })).results;
  const node = { type: 'ip', value: address };
  const graph = (await call('POST /api/v1/graph/relations', { node })).results.find(
    ({ relation }) => relation === 'resolution',
  );
  expect([page.totalRecords, badge.count, results[3].resolutions, graph.count]).toEqual([
    32, 32, 32, 32,
  ]);
});
