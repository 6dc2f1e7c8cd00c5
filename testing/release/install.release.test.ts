// Installs from the npm registry. SQLite takes minutes to compile, so both installs reuse this
// checkout's binary: its compilation is the one step that they do not test.
import { execFile } from 'node:child_process';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { create as createTar } from 'tar';
import { expect, onTestFinished, test } from 'vitest';
import { packageRoot, version } from '#server/platform/paths.ts';
import { spawnServer, spoor } from '#testing/command.ts';
import { basic, clientOf } from '#testing/instance.ts';
import { exposedIn, scratchFolder } from '#testing/scratch.ts';
import { dnsLog } from './support.ts';

const SQLITE = join('node_modules', 'better-sqlite3');
const BINARY = 'build/Release/better_sqlite3.node';
const sqliteVersion = JSON.parse(readFileSync(join(packageRoot, SQLITE, 'package.json'))).version;

const npm = (cwd, args, env = {}) =>
  promisify(execFile)('npm', args, { cwd, env: { ...process.env, NODE_ENV: '', ...env } });

async function installInEmptyFolder(spec, flags, env) {
  const folder = scratchFolder();
  const packages = [spec, `better-sqlite3@${sqliteVersion}`];
  await npm(
    folder,
    ['install', '--prefix', folder, '--prefer-offline', '--no-audit', ...flags, ...packages],
    env,
  );
  return folder;
}

async function expectToWork(folder) {
  const command = [join(folder, 'node_modules', '.bin', 'spoor')];
  const [dataDir, log] = [join(folder, 'data'), join(folder, 'eve.json')];
  async function run(...args) {
    const { status, stdout, stderr } = await spoor([...args, '--data', dataDir], { command });
    expect(status, stderr).toBe(0);
    return stdout;
  }
  // Large enough for the parser's thread, which has to be found in the package too.
  writeFileSync(log, dnsLog(16_000, 100));
  expect(await run('import', log)).toContain('16,000 read');
  const login = JSON.parse(await run('user', 'add', 'a@acme.example', '--role', 'admin', '--json'));

  const server = await spawnServer(dataDir, ['--offline'], command);
  onTestFinished(() => server.kill());
  const admin = clientOf(server.url, { authorization: basic(login.username, login.apiKey) });
  const lookup = await admin.call('GET /pt/v2/dns/passive', { query: 'mail.site-0.example' });
  expect(lookup.results).toMatchObject([{ resolve: '10.0.0.0', count: 160 }]);
  expect((await admin.upload(dnsLog(10, 10), { source: 'by-job' })).state).toBe('done');
  expect((await admin.call('GET /api/v1/status')).version).toBe(version);

  // A heavy request needs a thread of its own from the package.
  const whole = await admin.call('GET /pt/v2/dns/passive', { query: '10.0.0.0/8', size: 10_000 });
  expect(whole.totalRecords).toBe(100);

  const page = await (await fetch(server.url)).text();
  const script = await fetch(new URL(/src="(\/assets\/[^"]+\.js)"/.exec(page)[1], server.url));
  expect(script.headers.get('content-type')).toContain('javascript');
  await script.text();
  await run('backup');
  expect(exposedIn(dataDir)).toEqual([]);
}

test('the archive of npm pack installs, imports a log and serves the dashboard', async () => {
  const packed = scratchFolder();
  await npm(packageRoot, ['pack', '--ignore-scripts', '--pack-destination', packed]);
  const archive = join(packed, `spoor-${version}.tgz`);
  const folder = await installInEmptyFolder(archive, ['--ignore-scripts']);
  cpSync(join(packageRoot, SQLITE, BINARY), join(folder, SQLITE, BINARY));
  await expectToWork(folder);
});

test('the last commit does the same from a git URL', async () => {
  // Here a script must build Spoor. SQLite's own script is handed the binary as a prebuilt one.
  const prebuilds = scratchFolder();
  const target = `node-v${process.versions.modules}-${process.platform}-${process.arch}`;
  const file = join(prebuilds, `better-sqlite3-v${sqliteVersion}-${target}.tar.gz`);
  await createTar({ file, gzip: true, cwd: join(packageRoot, SQLITE) }, [BINARY]);
  const env = { npm_config_better_sqlite3_local_prebuilds: prebuilds };
  await expectToWork(await installInEmptyFolder(`git+file://${packageRoot}`, [], env));
});
