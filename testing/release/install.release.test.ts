// Installs from the npm registry. SQLite takes minutes to compile, so only the Dockerfile's steps
// do that. The other two installs reuse this checkout's binary.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { create as createTar } from 'tar';
import { expect, onTestFinished, test } from 'vitest';
import { packageRoot, version } from '#server/platform/paths.ts';
import { spawnServer, spoor } from '#testing/command.ts';
import { basic, clientOf } from '#testing/instance.ts';
import { exposedIn, scratchFolder } from '#testing/scratch.ts';
import { checkOut, installNode, lendSqlite, shell } from './checkouts.ts';
import { dnsLog } from './support.ts';

const SQLITE = join('node_modules', 'better-sqlite3');
const BINARY = 'build/Release/better_sqlite3.node';
const sqliteVersion = JSON.parse(readFileSync(join(packageRoot, SQLITE, 'package.json'))).version;

async function installInEmptyFolder(spec, flags, env = {}) {
  const folder = scratchFolder();
  const packages = `"$SPEC" better-sqlite3@${sqliteVersion}`;
  const install = `npm install --prefix . --prefer-offline --no-audit ${flags} ${packages}`;
  await shell(folder, install, { ...env, SPEC: spec });
  return folder;
}

const commandIn = (folder) => [join(folder, 'node_modules', '.bin', 'spoor')];

async function expectToWork(command) {
  const folder = scratchFolder();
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

  const query = 'mail.site-0.example';
  const events = await admin.call('GET /api/v1/events', { query });
  expect(events.total).toBe(161);
  expect(events.results[0]).toMatchObject({ machine: '192.168.1.1', name: query });
  await admin.upload(`Indicators\n${query}\n`, { source: 'report' });
  expect((await admin.call('GET /api/v1/matches')).results).toMatchObject([{ indicator: query }]);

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
  await shell(packageRoot, 'npm pack --ignore-scripts --pack-destination "$TO"', { TO: packed });
  const archive = join(packed, `spoor-${version}.tgz`);
  const folder = await installInEmptyFolder(archive, '--ignore-scripts');
  lendSqlite(folder);
  await expectToWork(commandIn(folder));
});

test('the last commit does the same from a git URL', async () => {
  // Here a script must build Spoor. SQLite's own script is handed the binary as a prebuilt one.
  const prebuilds = scratchFolder();
  const target = `node-v${process.versions.modules}-${process.platform}-${process.arch}`;
  const file = join(prebuilds, `better-sqlite3-v${sqliteVersion}-${target}.tar.gz`);
  await createTar({ file, gzip: true, cwd: join(packageRoot, SQLITE) }, [BINARY]);
  const env = { npm_config_better_sqlite3_local_prebuilds: prebuilds };
  await expectToWork(commandIn(await installInEmptyFolder(`git+file://${packageRoot}`, '', env)));
});

/** No image is built: each stage is a folder, and only what makes its files is carried out. */
test('the steps of the Dockerfile give a folder that does the same', async () => {
  const context = await checkOut('HEAD');
  const read = (file) => readFileSync(join(context, file), 'utf8').trim().split('\n');
  const stages = [];
  let runtime;
  let command;

  for (const line of read('Dockerfile')) {
    const [instruction, ...words] = line.split(' ');
    const stage = stages.at(-1);
    if (instruction === 'FROM') {
      runtime = await installNode(/^node:(\d+)/.exec(words[0])[1]);
      stages.push(scratchFolder());
    } else if (line === 'COPY . .') {
      const ignored = read('.dockerignore').map((name) => join(context, name));
      cpSync(context, stage, { recursive: true, filter: (path) => !ignored.includes(path) });
    } else if (instruction === 'COPY') {
      const [, from, to] = words;
      const built = from.replace('/opt/spoor', stages[0]);
      await shell(stage, 'cp -a "$FROM" "$TO"', { FROM: built, TO: to });
    } else if (line.startsWith('RUN npm')) {
      await shell(stage, words.join(' '), runtime.env);
    } else if (instruction === 'ENTRYPOINT') {
      command = [runtime.node, join(stage, JSON.parse(words.join(''))[1])];
    }
  }
  await expectToWork(command);
});
