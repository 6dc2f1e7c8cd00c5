import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { SCALE, timeMs } from '#bench/harness.ts';
import { memoryMb } from '#bench/spoor.ts';
import { addAdmin, spawnServer } from '#testing/command.ts';
import { scratchFolder } from '#testing/scratch.ts';
import { oversized, oversizedDocuments } from './oversized.ts';
import { printFigures } from './support.ts';

const MAX_MS = 2000;
const MAX_MEMORY_MB = 512;
// A limit cannot be scaled. Small scales leave the largest inputs out, and do not judge times.
const inputs = SCALE < 0.1 ? oversized : [...oversized, ...oversizedDocuments];

function send(url, headers, { path, declared }, body) {
  return new Promise((resolve, reject) => {
    const sending = request(url + path, { method: 'POST', agent: false, headers });
    sending.on('error', reject);
    sending.on('response', async (reply) => {
      resolve({ status: reply.statusCode, text: await text(reply) });
      sending.destroy();
    });
    if (declared) return sending.setHeader('content-length', declared).flushHeaders();
    sending.write(body);
    sending.end();
  });
}

test('input past each stated limit is refused quickly, while others are answered', async () => {
  const dataDir = scratchFolder();
  const adminOf = await addAdmin(dataDir);
  const server = await spawnServer(dataDir, ['--offline']);
  onTestFinished(() => server.kill());
  const admin = adminOf(server);
  const figures = {};

  for (const input of inputs) {
    const body = input.body?.();
    let reply;
    const refusing = timeMs(
      async () => (reply = await send(server.url, admin.headers, input, body)),
    );
    let slowestMs = 0;
    do {
      slowestMs = Math.max(slowestMs, await timeMs(() => admin.call('GET /api/v1/sources')));
    } while (!(await Promise.race([refusing, sleep(50)])));

    const [ms, soFarMb] = [await refusing, memoryMb(server.pid, 'VmHWM')];
    figures[input.name] =
      `${reply.status} in ${ms.toFixed(0)} ms; others waited up to ${slowestMs.toFixed(0)} ms; peak so far ${soFarMb.toFixed(0)} MB`;
    expect.soft([400, 413], input.name).toContain(reply.status);
    expect.soft(reply.text, input.name).toMatch(input.refusal);
    if (SCALE >= 1) expect.soft(Math.max(ms, slowestMs), input.name).toBeLessThan(MAX_MS);
  }
  const peakMb = memoryMb(server.pid, 'VmHWM');
  printFigures('Input past each limit', { ...figures, 'Peak memory, MB': peakMb.toFixed(0) });
  expect(peakMb).toBeLessThan(MAX_MEMORY_MB);
});
