// How the pool shares its threads. Tasks end when the test says so, so no thread is started.
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { OnDemandWorker } from '#server/platform/worker-calls.ts';
import { throwIfCancelled, watchCancelFlag } from './cancellation.ts';
import { Pool, POOL_LIMITS } from './pool.ts';

let pool, started;

beforeEach(() => {
  pool = new Pool({});
  started = new Map();
  vi.spyOn(OnDemandWorker.prototype, 'call').mockImplementation(
    ({ input, flag }) => new Promise((finish) => started.set(input, { flag, finish })),
  );
});
afterEach(() => vi.restoreAllMocks());

const settle = () => new Promise(setImmediate);

async function ask(userId, label, isEdit = false) {
  const socket = new AbortController();
  const request = { close: () => socket.abort() };
  const requester = { userId, isEdit, ended: () => socket.signal };
  pool.run(requester, 'request', label).catch(({ code }) => (request.failure = code));
  await settle();
  return request;
}

async function finish(label, text = '') {
  started.get(label).finish({ text });
  await settle();
}

test('one user leaves a thread free, and a freed thread goes to whoever holds the fewest', async () => {
  for (const label of ['a1', 'a2', 'a3']) await ask(1, label);
  await ask(2, 'b1');
  await ask(3, 'c1');
  expect([...started.keys()]).toEqual(['a1', 'a2', 'b1']);
  await finish('a1');
  await finish('b1');
  expect([...started.keys()].slice(3)).toEqual(['c1', 'a3']);
});

test('a closed socket stops a running read and drops a waiting one, but no edit', async () => {
  const requests = [
    await ask(1, 'running read'),
    await ask(1, 'running edit', true),
    await ask(1, 'waiting read'),
    await ask(1, 'waiting edit', true),
  ];
  for (const { close } of requests) close();
  watchCancelFlag(started.get('running read').flag);
  expect(throwIfCancelled).toThrow('The connection closed');
  watchCancelFlag(started.get('running edit').flag);
  expect(throwIfCancelled).not.toThrow();
  await finish('running read');
  expect([...started.keys()]).toEqual(['running read', 'running edit', 'waiting edit']);
});

test('a user cannot line up requests without end, and others are still served', async () => {
  const { threadsOfUser, waitingOfUser } = POOL_LIMITS;
  for (let count = 0; count < threadsOfUser + waitingOfUser; count++) {
    expect((await ask(1, count)).failure).toBeUndefined();
  }
  expect((await ask(1, 'one more')).failure).toBe('too_many_requests');
  await ask(2, 'of another');
  expect(started.has('of another')).toBe(true);
});

test('a request that gets no thread in time is refused, and never starts', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const requests = [await ask(1, 'a1'), await ask(1, 'a2'), await ask(1, 'late edit', true)];
  await vi.advanceTimersByTimeAsync(POOL_LIMITS.waitMs);
  vi.useRealTimers();
  await finish('a1');
  expect(requests.map(({ failure }) => failure)).toEqual([
    undefined,
    undefined,
    'too_many_requests',
  ]);
  expect([...started.keys()]).toEqual(['a1', 'a2']);
});

test('unread replies hold no thread, and are limited until one is closed', async () => {
  const close = vi.fn(async () => {});
  const unread = [];
  while (unread.length < POOL_LIMITS.spoolsOfUser) {
    unread.push(await ask(1, 'long'));
    await finish('long', { close });
  }
  expect((await ask(1, 'refused')).failure).toBe('too_many_requests');
  unread[0].close();
  await ask(1, 'admitted');
  expect([close.mock.calls.length, [...started.keys()]]).toEqual([1, ['long', 'admitted']]);
});
