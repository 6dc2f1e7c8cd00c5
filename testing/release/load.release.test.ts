import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { addressOf, nameOf } from '#bench/dns-data.ts';
import { percentile, scaled } from '#bench/harness.ts';
import { memoryMb } from '#bench/spoor.ts';
import { withServices } from '#server/cli/options.ts';
import { createApiKey, createUser, ensureTenant } from '#server/platform/auth/users.ts';
import { spawnServer } from '#testing/command.ts';
import { basic, clientOf } from '#testing/instance.ts';
import { scratchFolder } from '#testing/scratch.ts';
import { dnsLog, printFigures, seededRandom } from './support.ts';

const USERS = 50;
const DURATION_MS = scaled(5 * 60_000);
const MAX_PAUSE_MS = 1000;
const RECORDS = 20_000;
/** The last fifth of the run may use this much more than the second; the first is warming up. */
const MAX_GROWTH = 1.2;
const WARM_UP_MS = 30_000;

const ACTIONS = [
  (record) => ['GET /pt/v2/dns/passive', { query: nameOf(record) }],
  (record) => ['GET /pt/v2/dns/passive', { query: addressOf(record) }],
  (record) => ['GET /pt/v2/enrichment', { query: nameOf(record) }],
  (record) => ['GET /pt/v2/cards/summary', { query: nameOf(record) }],
  (record) => ['GET /pt/v2/dns/search/keyword', { query: nameOf(record).split('.')[1] }],
  (record) => ['POST /pt/v2/actions/tags', { query: nameOf(record), tags: ['seen'] }],
  (record) => [
    'POST /pt/v2/actions/classification',
    { query: nameOf(record), classification: 'suspicious' },
  ],
  () => ['GET /api/v1/sources', {}],
  () => ['GET /api/v1/imports', {}],
  () => ['GET /api/v1/projects', {}],
];

async function addUsers(dataDir) {
  const logins = [];
  await withServices(dataDir, async ({ workspace }) => {
    const tenantId = await ensureTenant(workspace, 'Acme');
    for (let user = 0; user < USERS; user++) {
      const email = `user-${user}@acme.example`;
      const userId = await createUser(workspace, {
        tenantId,
        email,
        role: user ? 'analyst' : 'admin',
      });
      logins.push(basic(email, (await createApiKey(workspace, { tenantId, userId }, 'Load')).key));
    }
  });
  return logins;
}

test(`${USERS} users beside imports get no failure, and memory stays flat`, async () => {
  const dataDir = scratchFolder();
  const logins = await addUsers(dataDir);
  const server = await spawnServer(dataDir, ['--offline']);
  onTestFinished(() => server.kill());
  const users = logins.map((authorization) => clientOf(server.url, { authorization }));
  await users[0].upload(dnsLog(RECORDS, RECORDS));

  const end = Date.now() + DURATION_MS;
  const repeat = async (step) => {
    while (Date.now() < end) await step();
  };
  const random = seededRandom(2);
  const [times, failures, memory] = [[], [], []];
  let imports = 0;

  async function act(user) {
    await sleep(random() * MAX_PAUSE_MS);
    const action = ACTIONS[Math.floor(random() * ACTIONS.length)];
    const [route, input] = action(Math.floor(random() * RECORDS));
    const started = performance.now();
    const { status, text } = await user.request(route, input);
    times.push(performance.now() - started);
    if (status !== 200) failures.push(`${route}: ${status} ${text}`);
  }
  await Promise.all([
    ...users.map((user) => repeat(() => act(user))),
    repeat(() => users[0].upload(dnsLog(RECORDS, RECORDS + ++imports * 100, imports * 3_600_000))),
    repeat(() => sleep(250).then(() => memory.push(memoryMb(server.pid, 'VmRSS')))),
  ]);

  const fifths = [0, 1, 2, 3, 4].map((fifth) =>
    percentile(memory.slice((fifth * memory.length) / 5, ((fifth + 1) * memory.length) / 5), 0.5),
  );
  printFigures(`${USERS} users for ${DURATION_MS / 1000} s`, {
    Requests: times.length,
    'Not 200, a 5xx or any other': failures.length,
    'Median and p99, ms': [0.5, 0.99]
      .map((share) => percentile(times, share).toFixed(0))
      .join(', '),
    'Lines imported meanwhile': imports * RECORDS,
    'Median memory in each fifth, MB': fifths.map((mb) => mb.toFixed(0)).join(', '),
    'Peak memory, MB': memoryMb(server.pid, 'VmHWM').toFixed(0),
  });
  expect(failures.slice(0, 10)).toEqual([]);
  expect(server.output()).not.toContain('"level":"error"');
  if (DURATION_MS / 5 >= WARM_UP_MS) expect(fifths[4]).toBeLessThan(fifths[1] * MAX_GROWTH);
});
