import { afterAll, expect, test, vi } from 'vitest';
import { MAX_BULK_ITEMS } from '#contract/limits.ts';
import { apiInBulk } from './in-bulk.ts';

afterAll(() => vi.unstubAllGlobals());

test('a selection past the limit of one call is sent in parts, and answered as one', async () => {
  const sent = [];
  vi.stubGlobal('fetch', async (_url, { body }) => {
    const { ids, state } = JSON.parse(body);
    sent.push([ids.length, state]);
    return Response.json({ changed: ids.length });
  });
  const ids = Array.from({ length: MAX_BULK_ITEMS + 5 }, (_, id) => id);
  const reply = await apiInBulk('POST /api/v1/alerts/state', { ids, state: 'dismissed' });
  expect(reply).toEqual({ changed: ids.length });
  expect(sent).toEqual([
    [MAX_BULK_ITEMS, 'dismissed'],
    [5, 'dismissed'],
  ]);
});
