import { once } from 'node:events';
import { get } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import fastify from 'fastify';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { answerWith, sendAnswer } from './answer.ts';

const output = z.object({ total: z.int(), results: z.array(z.object({ name: z.string() })) });
const app = fastify({ forceCloseConnections: true });
let url, results;

beforeAll(async () => {
  app.get('/', async (_, reply) => {
    const answering = Promise.resolve({ total: 2, secret: 'x', results });
    return sendAnswer(reply, await answerWith({ route: { output } }, answering, ''));
  });
  url = await app.listen({ host: '127.0.0.1', port: 0 });
});
afterAll(() => app.close());

async function replyWith(batches) {
  results = batches();
  const [reply] = await once(get(url), 'response');
  return reply;
}

test('batches make one JSON list, without the fields that the contract does not list', async () => {
  const reply = await replyWith(async function* () {
    yield* [[], [{ name: 'a', secret: 'x' }], [], [{ name: 'ü' }]];
  });
  expect(await text(reply)).toBe('{"total":2,"results":[{"name":"a"},{"name":"ü"}]}');
});

test('an endless list waits for a paused reader, and ends when the socket closes', async () => {
  const made = { batches: 0, ended: false };
  const reply = await replyWith(async function* () {
    try {
      for (; ; made.batches++) yield [{ name: 'x'.repeat(100_000) }];
    } finally {
      made.ended = true;
    }
  });
  await vi.waitFor(async () => {
    const before = made.batches;
    await sleep(100);
    expect(made).toEqual({ batches: before, ended: false });
  }, 5000);
  reply.destroy();
  await expect.poll(() => made.ended).toBe(true);
});

test('a failure halfway cuts the connection and is logged', async () => {
  const logged = vi.spyOn(console, 'error').mockImplementation(() => {});
  const reply = await replyWith(async function* () {
    yield [{ name: 'a' }];
    throw new Error('the disk failed');
  });
  await expect(text(reply)).rejects.toThrow('aborted');
  expect(JSON.stringify(logged.mock.calls)).toContain('A reply broke off');
  logged.mockRestore();
});
