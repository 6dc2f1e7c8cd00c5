import { EventEmitter } from 'node:events';
import { afterEach, expect, test, vi } from 'vitest';
import { OnDemandWorker } from './worker-calls.ts';

afterEach(() => vi.useRealTimers());

test('a thread that is called every half minute stays, and ends once the calls stop', async () => {
  vi.useFakeTimers();
  const terminate = vi.fn();
  const start = vi.fn(() => {
    const thread = new EventEmitter();
    const postMessage = ({ id }) => thread.emit('message', { id, result: null });
    return Object.assign(thread, { postMessage, terminate });
  });
  const worker = new OnDemandWorker(start, 5000);

  for (let count = 0; count < 10; count++) {
    await worker.call(null);
    await vi.advanceTimersByTimeAsync(30_000);
  }
  expect([start.mock.calls.length, terminate.mock.calls.length]).toEqual([2, 1]);
  await vi.advanceTimersByTimeAsync(90_000);
  expect(terminate).toHaveBeenCalledTimes(2);
});
