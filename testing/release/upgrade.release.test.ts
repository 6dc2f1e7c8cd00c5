// The real release 0.1.0 fills a data folder, and this checkout upgrades it.
import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { eveLog, nameOf } from '#bench/dns-data.ts';
import { scaled, timeMs } from '#bench/harness.ts';
import { DATABASES } from '#server/platform/db/open.ts';
import { addAdmin, BUILT, spawnServer, spoor } from '#testing/command.ts';
import { scratchFolder } from '#testing/scratch.ts';
import { checkOut, lendSqlite, shell } from './checkouts.ts';
import { printFigures, readRows } from './support.ts';

const FIRST_RELEASE = 'e30ea34';
const SIGHTINGS = scaled(5_000_000);
const TAGGED = { query: nameOf(7), tags: ['kept'] };

async function fillWithFirstRelease(dataDir) {
  const old = await checkOut(FIRST_RELEASE);
  await shell(old, 'npm ci --ignore-scripts --prefer-offline --no-audit');
  lendSqlite(old);
  await shell(old, 'npx vite build --config vite.server.config.ts');
  const command = [process.execPath, join(old, 'bin', 'spoor.js')];

  const log = await eveLog(SIGHTINGS, SIGHTINGS);
  const imported = await spoor(['import', log, '--no-contacts', '--data', dataDir], { command });
  expect(imported.status, imported.stderr).toBe(0);
  const adminOf = await addAdmin(dataDir, command);
  const server = await spawnServer(dataDir, ['--offline'], command);
  await adminOf(server).call('POST /pt/v2/actions/tags', TAGGED);
  const answer = await adminOf(server).call('GET /pt/v2/dns/passive', { query: TAGGED.query });
  await server.kill();
  return { adminOf, answer };
}

function digestOfSightings(dataDir) {
  const connection = new Sqlite(join(dataDir, 'sightings.db'), { readonly: true });
  const [hash, all] = [createHash('sha256'), connection.prepare('select * from sightings').raw()];
  let rows = 0;
  for (const row of all.iterate()) {
    hash.update(row.join());
    rows++;
  }
  connection.close();
  return { rows, digest: hash.digest('hex') };
}

async function untilJobsEnd(admin) {
  for (; ; await sleep(250)) {
    const { jobs } = await admin.call('GET /api/v1/status');
    expect(jobs.filter(({ error }) => error)).toEqual([]);
    if (jobs.every(({ state, waiting }) => state !== 'running' && waiting === 0)) return;
  }
}

function after(ms) {
  const end = Date.now() + ms;
  return () => Date.now() > end;
}

async function killWhen(dataDir, isDue) {
  const [program, ...first] = BUILT;
  const child = spawn(program, [...first, 'serve', '--offline', '--port', '0', '--data', dataDir]);
  const exited = once(child, 'exit');
  while (child.exitCode === null && !isDue()) await sleep(1);
  child.kill('SIGKILL');
  expect(await exited).toEqual([null, 'SIGKILL']);
}

test('a data folder of 0.1.0 upgrades whole, however often it is killed meanwhile', async () => {
  const [timed, killed] = [scratchFolder(), scratchFolder()];
  const { adminOf, answer } = await fillWithFirstRelease(timed);
  cpSync(timed, killed, { recursive: true });
  const before = digestOfSightings(timed);
  expect(before.rows).toBe(SIGHTINGS);
  const megabytes = Math.round(statSync(join(timed, 'sightings.db')).size / 1024 ** 2);

  let server;
  onTestFinished(() => server?.kill());
  const startMs = await timeMs(async () => (server = await spawnServer(timed, ['--offline'])));
  const jobsMs = await timeMs(() => untilJobsEnd(adminOf(server)));
  await server.kill();

  const migrationsIn = (folder, name) => readRows(folder, name, 'select * from migrations').length;
  const isUpgraded = (name) => migrationsIn(killed, name) === migrationsIn(timed, name);
  const isCopied = () => readdirSync(killed, { recursive: true }).join().includes('before-upgrade');
  // While it copies, once the copy is made, between the databases, and in the jobs that follow.
  await killWhen(killed, after(startMs / 2));
  await killWhen(killed, isCopied);
  await killWhen(killed, () => DATABASES.some(isUpgraded));
  await killWhen(killed, () => DATABASES.every(isUpgraded));
  await killWhen(killed, after(1000 + jobsMs / 2));

  server = await spawnServer(killed, ['--offline']);
  const admin = adminOf(server);
  await untilJobsEnd(admin);
  const { query, tags } = TAGGED;
  expect(await admin.call('GET /pt/v2/dns/passive', { query })).toMatchObject(answer);
  expect(await admin.call('GET /pt/v2/actions/tags', { query })).toMatchObject({ tags });
  await server.kill();
  for (const folder of [timed, killed]) expect(digestOfSightings(folder)).toEqual(before);
  for (const name of DATABASES) {
    expect(readRows(killed, name, 'pragma quick_check')).toEqual([{ quick_check: 'ok' }]);
  }
  printFigures('Upgrade from 0.1.0', {
    Sightings: `${SIGHTINGS}, in ${megabytes} MB`,
    'Seconds until the server answers': (startMs / 1000).toFixed(1),
    'Seconds of jobs after that': (jobsMs / 1000).toFixed(1),
  });
});
