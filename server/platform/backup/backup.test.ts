import { mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { list } from 'tar';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { modules } from '#server/modules/registry.ts';
import { makeConfig } from '#server/platform/config.ts';
import { openConnection } from '#server/platform/db/open.ts';
import { saveRemoteStore } from '#server/platform/db/sightings-location.ts';
import { openSecret, sealSecret } from '#server/platform/outbound/secrets.ts';
import { startServer } from '#server/serve.ts';
import { migrationsOf, prepareDataFolder } from '#server/store/data-folder.ts';
import { spoor } from '#testing/command.ts';
import { eveReply } from '#testing/dns-lines.ts';
import { clientOf, startInstance } from '#testing/instance.ts';
import { exposedIn, scratchFolder } from '#testing/scratch.ts';
import { writeBackup } from './backup.ts';
import { restoreBackup } from './restore.ts';

const restore = (dataDir, backup) => restoreBackup(dataDir, backup, migrationsOf(modules));
const laterModule = (sql) => ({ migrations: [{ database: 'workspace', name: '9999-later', sql }] });
const upgraded = [...modules, laterModule('drop table marker')];

function query(dataDir, sql, name = 'workspace') {
  const connection = openConnection(dataDir, name);
  try {
    const statement = connection.prepare(sql);
    return statement.reader ? statement.pluck().all() : statement.run();
  } finally {
    connection.close();
  }
}

function folderMarked(word) {
  const dataDir = scratchFolder();
  prepareDataFolder(dataDir, modules);
  query(dataDir, `create table marker as select '${word}'`);
  return dataDir;
}
const markerOf = (dataDir) => query(dataDir, 'select * from marker')[0];

async function backUp(dataDir) {
  const archive = join(scratchFolder(), 'backup.tar.gz');
  await writeBackup(dataDir, archive);
  return archive;
}

describe('beside a running server', () => {
  let instance;
  beforeAll(async () => {
    instance = await startInstance();
  });
  afterAll(() => instance.stop());

  test('a backup restores and serves, with its secrets', async () => {
    const { admin } = instance;
    await admin.upload(eveReply('2024-03-01T10:00:00Z', ['shop.example', 'A', '192.0.2.2']));
    await admin.call('POST /pt/v2/actions/tags', { query: 'shop.example', tags: ['ours'] });
    const sealed = sealSecret(instance.dataDir, 'a provider key');

    const dataDir = join(scratchFolder(), 'restored');
    expect(await restore(dataDir, await backUp(instance.dataDir))).toBeNull();
    expect(exposedIn(dataDir).filter((name) => !name.startsWith('locks/'))).toEqual([]);
    expect(openSecret(dataDir, sealed)).toBe('a provider key');

    const server = await startServer(makeConfig({ dataDir }), { host: '127.0.0.1', port: 0 });
    onTestFinished(server.stop);
    const { call } = clientOf(`http://127.0.0.1:${server.port}`, admin.headers);
    const shop = { query: 'shop.example' };
    expect((await call('GET /pt/v2/dns/passive', shop)).results[0].resolve).toBe('192.0.2.2');
    expect((await call('GET /pt/v2/actions/tags', shop)).tags).toEqual(['ours']);
  });

  test('a restore is refused', async () => {
    await expect(restore(instance.dataDir, scratchFolder())).rejects.toThrow('Stop the server');
  });
});

test('a backup taken during writes holds all databases as of one moment', async () => {
  const dataDir = folderMarked('busy');
  const writers = ['workspace', 'sightings', 'reference'];
  for (const name of writers) query(dataDir, 'create table ticks (tick)', name);
  let archive;
  const backingUp = backUp(dataDir).then((path) => (archive = path));
  let ticks = 0;
  for (; !archive; ticks++) {
    for (const name of writers) query(dataDir, 'insert into ticks values (1)', name);
    await nextTurn();
  }

  const restored = scratchFolder();
  await restore(restored, await backingUp);
  const counts = writers.map((name) => query(restored, 'select * from ticks', name).length);
  expect(new Set(counts).size).toBe(1);
  expect(counts[0]).toBeLessThan(ticks);
});

test('what a restore replaces is kept, and can itself be restored', async () => {
  const dataDir = folderMarked('present');
  const former = await restore(dataDir, await backUp(folderMarked('past')));
  expect(markerOf(dataDir)).toBe('past');
  await restore(dataDir, former);
  expect(markerOf(dataDir)).toBe('present');
});

test('a backup that is cut off, altered, foreign or too new changes nothing', async () => {
  const [dataDir, source] = [folderMarked('present'), folderMarked('past')];
  const whole = readFileSync(await backUp(source));
  const altered = Buffer.from(whole);
  altered[whole.length - 6] ^= 1;
  for (const bytes of [whole.subarray(0, whole.length / 2), altered, 'some text', '']) {
    const path = join(scratchFolder(), 'bad.tar.gz');
    writeFileSync(path, bytes);
    await expect(restore(dataDir, path)).rejects.toThrow('nothing was changed');
  }
  await expect(restore(dataDir, scratchFolder())).rejects.toThrow('holds no workspace.db');
  prepareDataFolder(source, upgraded);
  await expect(restore(dataDir, await backUp(source))).rejects.toThrow('newer Spoor');
  expect(markerOf(dataDir)).toBe('present');
});

test('a restore that fails at its last step is undone', async () => {
  const dataDir = folderMarked('present');
  writeFileSync(join(dataDir, 'backups'), 'a file where the folder should go');
  await expect(restore(dataDir, await backUp(folderMarked('past')))).rejects.toThrow('EEXIST');
  expect(markerOf(dataDir)).toBe('present');
});

test('a restore that was killed is undone at the next start', () => {
  const dataDir = folderMarked('present');
  mkdirSync(join(dataDir, 'restore-moving-in'));
  for (const name of ['workspace.db', 'sightings.db', 'reference.db']) {
    renameSync(join(dataDir, name), join(dataDir, 'restore-moving-in', name));
  }
  renameSync(join(folderMarked('past'), 'workspace.db'), join(dataDir, 'workspace.db'));
  prepareDataFolder(dataDir, modules);
  expect(markerOf(dataDir)).toBe('present');
});

test('an upgrade first makes a backup, from which the older version runs again', async () => {
  const dataDir = folderMarked('present');
  prepareDataFolder(dataDir, upgraded);
  prepareDataFolder(dataDir, upgraded);
  const copies = readdirSync(join(dataDir, 'backups'));
  expect(copies).toHaveLength(1);
  expect(() => prepareDataFolder(dataDir, modules)).toThrow('newer Spoor');

  await restore(dataDir, join(dataDir, 'backups', copies[0]));
  prepareDataFolder(dataDir, modules);
  expect(markerOf(dataDir)).toBe('present');
});

test('nothing is upgraded if no backup can be made', () => {
  const dataDir = folderMarked('present');
  writeFileSync(join(dataDir, 'backups'), 'a file where the folder should go');
  expect(() => prepareDataFolder(dataDir, upgraded)).toThrow('Nothing was upgraded');
  expect(markerOf(dataDir)).toBe('present');
});

test('the command says when sightings are kept elsewhere, and leaves them out', async () => {
  const [dataDir, archive] = [folderMarked('remote'), join(scratchFolder(), 'a.tar.gz')];
  saveRemoteStore(dataDir, { url: 'postgres://db.example/spoor', owner: 'x', inUse: true });
  const { stdout } = await spoor(['backup', archive, '--data', dataDir]);
  expect(stdout).toContain('does not cover them');
  const names = [];
  await list({ file: archive, onReadEntry: ({ path }) => names.push(path) });
  expect(names.sort()).toEqual(['reference.db', 'sightings-store.json', 'workspace.db']);
});
