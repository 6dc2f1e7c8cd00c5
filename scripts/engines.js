// Starts a PostgreSQL server or a CockroachDB cluster on loopback, in a throwaway folder, for tests.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fail, findOnPath, installFromApt, isRoot, root, run, step } from './steps.js';

const DEBIAN_POSTGRES = '/usr/lib/postgresql';
const COCKROACH_HOME = join(root, 'node_modules', '.cache', 'cockroach');

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** A folder, and a way to start programs in it. All of them go when this process ends. */
function workplace(user = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'spoor-engine-'));
  if (user.uid) chownSync(folder, user.uid, user.gid);
  const stops = [];
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));
  process.on('exit', () => {
    for (const stop of stops) stop();
    rmSync(folder, { recursive: true, force: true, maxRetries: 10 });
  });
  const options = { ...user, cwd: folder, stdio: 'ignore' };
  return {
    folder,
    succeeds: (program, args) => spawnSync(program, args, options).status === 0,
    start(program, args, { stopWith, env }) {
      const child = spawn(program, args, { ...options, env: { ...process.env, ...env } });
      child.unref();
      stops.push(() => child.kill(stopWith));
      return child.pid;
    },
  };
}

async function waitUntil(isReady, what) {
  for (let attempt = 0; attempt < 240; attempt++, await sleep(250)) if (isReady()) return;
  fail(`${what} did not start within a minute.`);
}

function findPostgres() {
  const versions = existsSync(DEBIAN_POSTGRES) ? readdirSync(DEBIAN_POSTGRES) : [];
  const debian = versions.map((version) => join(DEBIAN_POSTGRES, version, 'bin', 'initdb'));
  const initdb = findOnPath(['initdb']) ?? debian.find(existsSync);
  return initdb && dirname(realpathSync(initdb));
}

export async function startPostgres() {
  if (!findPostgres()) {
    installFromApt('postgresql', 'These tests need PostgreSQL, with initdb on PATH.');
  }
  const programs = findPostgres();
  // PostgreSQL refuses to run as root.
  const idOf = (flag) => Number(execFileSync('id', [flag, 'nobody']));
  const { folder, succeeds, start } = workplace(isRoot ? { uid: idOf('-u'), gid: idOf('-g') } : {});
  const port = String(await freePort());

  const created = succeeds(join(programs, 'initdb'), [
    '-D',
    'data',
    '-U',
    'spoor',
    '-A',
    'trust',
    '-E',
    'UTF8',
    '-N',
  ]);
  if (!created) fail('initdb failed.');
  const listening = ['-h', '127.0.0.1', '-p', port, '-k', folder];
  start(join(programs, 'postgres'), ['-D', 'data', '-F', ...listening], { stopWith: 'SIGQUIT' });
  await waitUntil(
    () => succeeds(join(programs, 'pg_isready'), ['-h', '127.0.0.1', '-p', port]),
    'PostgreSQL',
  );
  return { SPOOR_TEST_SIGHTINGS_URL: `postgres://spoor@127.0.0.1:${port}/postgres` };
}

function findCockroach() {
  const installed = join(COCKROACH_HOME, 'bin', 'cockroach');
  const found = findOnPath(['cockroach']) ?? (existsSync(installed) && installed);
  if (found) return found;
  step('Installing CockroachDB from conda-forge', () =>
    run(
      'micromamba',
      ['create', '-y', '-q', '-p', COCKROACH_HOME, '-c', 'conda-forge', 'go-cockroach'],
      {
        remedy: 'These tests need `cockroach` on PATH, or `micromamba` to install it.',
      },
    ),
  );
  return installed;
}

export async function startCluster() {
  const cockroach = findCockroach();
  const { succeeds, start } = workplace();
  const nodes = [await freePort(), await freePort(), await freePort()].map(
    (port) => `127.0.0.1:${port}`,
  );
  const env = {
    COCKROACH_SKIP_ENABLING_DIAGNOSTIC_REPORTING: 'true',
    COCKROACH_SKIP_UPDATE_CHECK: 'true',
  };
  const pids = nodes.map((node, index) => {
    const place = [`--store=node${index}`, `--listen-addr=${node}`, '--http-addr=127.0.0.1:0'];
    return start(cockroach, ['start', '--insecure', `--join=${nodes}`, ...place], {
      stopWith: 'SIGKILL',
      env,
    });
  });

  const client = ['--insecure', `--host=${nodes[0]}`];
  await waitUntil(() => succeeds(cockroach, ['init', ...client]), 'CockroachDB');
  const quiet = 'set cluster setting diagnostics.reporting.enabled = false';
  await waitUntil(() => succeeds(cockroach, ['sql', ...client, '-e', quiet]), 'The cluster');
  return {
    SPOOR_TEST_SIGHTINGS_URL: `postgres://root@${nodes}/postgres`,
    SPOOR_TEST_FIRST_NODE_PID: String(pids[0]),
  };
}
