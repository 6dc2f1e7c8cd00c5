import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { addAdmin, spawnServer, spoor } from '#testing/command.ts';
import { eveReply } from '#testing/dns-lines.ts';

const folder = mkdtempSync(join(tmpdir(), 'spoor-commands-'));
afterAll(() => rmSync(folder, { recursive: true }));

const log = eveReply(
  '2024-03-01T10:00:00Z',
  ['cli.example', 'A', '192.0.2.1'],
  ['cli.example', 'TXT', '\u001b[2Jwiped'],
);

test('import reads folders and standard input, accounts for each file, and lookup shows the result', async () => {
  const env = { SPOOR_DATA: join(folder, 'first') };
  const logs = join(folder, 'logs');
  mkdirSync(logs);
  writeFileSync(join(logs, 'empty.log'), '');
  writeFileSync(join(logs, 'eve.json'), log);

  const { status, stdout } = await spoor(['import', logs, '-', 'missing.log', '--json'], {
    input: log,
    env,
  });
  expect(status).toBe(1);
  expect(stdout.trim().split('\n').map(JSON.parse)).toMatchObject([
    { file: join(logs, 'empty.log'), state: 'done', read: 0, error: null },
    { format: 'suricata', read: 1, added: 2, merged: 0, rejected: 0, warnings: [] },
    { file: '-', added: 0, known: 1 },
    { file: 'missing.log', error: 'There is no such file.' },
  ]);

  const shown = (await spoor(['lookup', 'CLI[.]example'], { env: { ...env, SPOOR_JSON: 'false' } }))
    .stdout;
  expect(shown).toMatch(/A +192\.0\.2\.1 +2024-03-01 10:00:00/);
  expect(shown).toContain('\\u{1b}[2Jwiped');
});

test('commands work beside a running server, and ask for --org once there are two', async () => {
  const data = ['--data', join(folder, 'second')];
  const asAdmin = await addAdmin(data[1]);
  const server = await spawnServer(data[1]);
  onTestFinished(() => server.kill());

  expect((await spoor(['import', '-', ...data], { input: log })).status).toBe(0);
  expect(
    await asAdmin(server).call('GET /pt/v2/dns/passive', { query: 'cli.example' }),
  ).toMatchObject({ totalRecords: 2 });

  const other = { email: 'b@other.example', password: 'typed at a prompt' };
  await spoor(
    ['user', 'add', other.email, '--role', 'viewer', '--org', 'Other', '--password-stdin', ...data],
    { input: `${other.password}\n` },
  );
  expect((await asAdmin(server).call('POST /api/v1/session', other)).user).toMatchObject({
    organization: 'Other',
    operator: false,
  });
  expect(await spoor(['lookup', 'cli.example', ...data])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('Give --org'),
  });
  expect((await spoor(['serve', '--port', '0', ...data])).stderr).toContain('already serving');
});

test('reset-password lets a locked-out operator sign in to a running server', async () => {
  const dataDir = join(folder, 'locked-out');
  const clientFor = await addAdmin(dataDir);
  const server = await spawnServer(dataDir);
  onTestFinished(() => server.kill());

  const email = 'admin@acme.example';
  const { stdout } = await spoor(['user', 'reset-password', email, '--data', dataDir]);
  const [, password] = /Password +(\S+)/.exec(stdout);
  const { user } = await clientFor(server).call('POST /api/v1/session', { email, password });
  expect(user).toMatchObject({ email, operator: true });
});

test('a dry run stores nothing, and undo takes a batch or a day back', async () => {
  const run = async (...args) => (await spoor([...args, '--data', join(folder, 'undo')])).stdout;
  const [days, list] = [join(folder, 'days.json'), join(folder, 'iocs.txt')];
  writeFileSync(
    days,
    ['01', '02']
      .map((day) => eveReply(`2024-03-${day}T10:00:00Z`, [`d${day}.example`, 'A', '192.0.2.1']))
      .join(''),
  );
  writeFileSync(list, 'd01.example\n');

  expect(await run('import', '--dry-run', list)).toMatch(/dry run[^]*Accused: 1\n +d01.example/);
  expect(await run('import', days, list)).toMatch(/\(import 1\)[^]*\(import 2\)/);
  expect(await run('undo', '--source', 'suricata', '--start', '2024-03-02')).toMatch(
    /2024-03-02: undone/,
  );
  expect(await run('lookup', '192.0.2.1')).not.toContain('d02.example');
  expect(await run('undo', '2', '--batch')).toMatch(/days.json: undone\n.*iocs.txt: undone/);
  expect(await run('lookup', '192.0.2.1')).not.toContain('d01.example');
});
