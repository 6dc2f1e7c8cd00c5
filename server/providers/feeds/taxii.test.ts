import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { uuid } from '#server/importers/intel/intel.fixture.ts';
import { liveSource, startConnected } from '#testing/live.ts';

let instance, web, admin, name, requests;
let feeds = 0;

beforeAll(async () => {
  ({ instance, web, admin } = await startConnected());
  await admin.call('PUT /api/v1/contact', { level: 'third-parties', feeds: false });
});
beforeEach(() => void ([name, requests] = [`partner-${++feeds}`, undefined]));
afterAll(() => instance.stop());

const at = (second) => `2026-01-01T00:00:0${second}.000000Z`;
const indicator = (number, label, fields = {}) => ({
  type: 'indicator',
  id: `indicator--${uuid(number)}`,
  modified: at(1),
  pattern: `[domain-name:value = '${label}.${name}.example']`,
  ...fields,
});
const page = (objects, second, fields = {}) => ({
  headers: { 'x-taxii-date-added-last': at(second) },
  body: { objects, ...fields },
});

/** Runs the feed against a server that gives these replies in turn. */
async function follow(...replies) {
  const isNew = !requests;
  requests = [];
  web.serve(`/${name}/`, (request) => {
    requests.push(request);
    return replies.shift();
  });
  const address = `${web.url}/${name}/collections/${uuid(1)}/`;
  if (isNew) await admin.call('POST /api/v1/feeds', { name, address, key: 'ann:pass word' });
  else await admin.call('POST /api/v1/live-sources/:name/run', { name });
  await instance.settled();
  return liveSource(admin, name);
}

const asked = () =>
  requests.map(({ query }) => decodeURIComponent(`?${new URLSearchParams(query)}`));

async function stored() {
  const { articles } = await admin.call('GET /pt/v2/articles', { query: name, category: 'feed' });
  expect(articles).toHaveLength(1);
  const { guid } = articles[0];
  const { results } = await admin.call('GET /api/v1/articles/:guid/indicators', { guid });
  return results.map(({ value, status, tlp }) => `${value[0]} ${status} ${tlp}`).sort();
}

test('a collection is read by pages, and a failed run goes on from its last page', async () => {
  const first = page([indicator(1, 'a')], 2, { more: true, next: 'n1' });
  expect((await follow(first, { status: 500 })).error).toMatch('HTTP 500');
  expect(asked()).toEqual(['?limit=1000', '?limit=1000&next=n1']);
  expect(requests[0].headers).toMatchObject({
    accept: 'application/taxii+json;version=2.1',
    authorization: `Basic ${btoa('ann:pass word')}`,
  });

  const withoutNext = page([indicator(2, 'b')], 3, { more: true });
  expect((await follow(withoutNext, page([indicator(3, 'c')], 4))).health).toBe('ok');
  expect(asked()).toEqual([
    '?added_after=2026-01-01T00:00:01.999Z&limit=1000',
    `?added_after=${at(3)}&limit=1000`,
  ]);

  expect(await follow({ body: {} })).toMatchObject({ health: 'ok', lastResult: 'Nothing new' });
  expect(asked()).toEqual([`?added_after=${at(4)}&limit=1000`]);
  expect(await stored()).toEqual(['a current null', 'b current null', 'c current null']);
});

test('a page with nothing to store does not hold up the pages after it', async () => {
  const author = { type: 'identity', id: `identity--${uuid(8)}`, name: 'Partner' };
  const early = indicator(1, 'a', { valid_from: '2099-01-01T00:00:00Z' });
  const pages = [page([author], 1, { more: true }), page([early], 2, { more: true })];
  expect((await follow(...pages, page([indicator(2, 'b')], 3))).health).toBe('ok');
  expect(await stored()).toEqual(['b current null']);
});

test('nor does a page of rejected objects, which the result counts', async () => {
  const broken = [1, 2, 3, 4].map((number) => indicator(number, 'a', { pattern: 'no pattern' }));
  const source = await follow(page(broken, 1, { more: true }), page([indicator(5, 'b')], 2));
  expect(source.lastResult).toMatch('4 rejected; the first rejection: the pattern cannot be read');
  expect(await stored()).toEqual(['b current null']);
});

test('a value stands while any object names it, in its newest version', async () => {
  const newer = { modified: at(2) };
  await follow(page([indicator(1, 'a'), indicator(2, 'a'), indicator(3, 'b')], 1));
  await follow(page([indicator(1, 'a', { ...newer, revoked: true }), indicator(3, 'c', newer)], 2));
  expect(await stored()).toEqual(['a current null', 'b revoked null', 'c current null']);

  const expired = indicator(2, 'a', { ...newer, valid_until: at(3) });
  await follow(page([expired, indicator(1, 'a'), indicator(3, 'b')], 3));
  expect(await stored()).toEqual(['a expired null', 'b revoked null', 'c current null']);
});

test('a marking that the page does not define is fetched once, and observables are context', async () => {
  const id = `marking-definition--${uuid(9)}`;
  const marked = { object_marking_refs: [id] };
  const definition = page([{ type: 'marking-definition', id, name: 'TLP:AMBER+STRICT' }], 1);
  await follow(page([indicator(1, 'a', marked)], 1), definition);

  const observable = { type: 'domain-name', id: `domain-name--${uuid(2)}`, ...marked };
  await follow(page([{ ...observable, value: `b.${name}.example` }], 2));
  expect(requests).toHaveLength(1);
  expect(await stored()).toEqual(['a current amber+strict', 'b context amber+strict']);
});

test.each([
  [{ status: 401 }, 'valid key'],
  [{ body: { title: 'Quota exceeded' } }, 'not in the documented form'],
  [{ body: { more: true } }, 'no way to the next page'],
])('%j is a failure, not an empty collection', async (reply, problem) => {
  expect((await follow(reply)).error).toMatch(problem);
});
