import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { modules } from '#server/modules/registry.ts';
import { restoreBackup } from '#server/platform/backup/restore.ts';
import { makeConfig } from '#server/platform/config.ts';
import { DATABASES, openConnection } from '#server/platform/db/open.ts';
import { packageRoot } from '#server/platform/paths.ts';
import { startServer } from '#server/serve.ts';
import { migrationsOf, prepareDataFolder } from '#server/store/data-folder.ts';
import { clientOf } from '#testing/instance.ts';

const FIXTURES = join(packageRoot, 'testing', 'compatibility', 'fixtures');

/** The one account of each recorded data folder. */
export const ACCOUNT = { email: 'keeper@example.com', password: 'only for the fixture' };

export const recordedVersions = existsSync(FIXTURES) ? readdirSync(FIXTURES) : [];

export function filesOf(version) {
  const folder = join(FIXTURES, version);
  return {
    folder,
    data: join(folder, 'data.tar.gz'),
    answers: join(folder, 'answers.json.gz'),
    openApi: join(folder, 'openapi.json.gz'),
  };
}

function inspect(dataDir, name) {
  const connection = openConnection(dataDir, name);
  const all = (sql) => connection.prepare(sql).pluck().all();
  const tables = all(
    "select name from pragma_table_list where type = 'table' and name not like 'sqlite%' and name != 'migrations'",
  );
  const facts = {
    integrity: all('pragma integrity_check'),
    brokenReferences: all('pragma foreign_key_check'),
    rows: Object.fromEntries(
      tables.map((table) => [table, all(`select count(*) from "${table}"`)[0]]),
    ),
  };
  connection.close();
  return facts;
}

/** Restores and upgrades an archive in an empty folder, signs in, and asks each question. */
export async function openRelease(archive, dataDir, questions) {
  await restoreBackup(dataDir, archive, migrationsOf(modules));
  prepareDataFolder(dataDir, modules);
  const databases = Object.fromEntries(DATABASES.map((name) => [name, inspect(dataDir, name)]));

  const listening = { host: '127.0.0.1', port: 0, baseUrl: 'http://spoor.example' };
  const server = await startServer(makeConfig({ dataDir, offline: true }), listening);
  try {
    const url = `http://127.0.0.1:${server.port}`;
    const { headers } = await clientOf(url).request('POST /api/v1/session', ACCOUNT);
    const { call } = clientOf(url, { cookie: headers.getSetCookie()[0].split(';')[0] });
    const replies = [];
    for (const [route, input] of questions) replies.push(await call(route, input));
    return { databases, replies };
  } finally {
    await server.stop();
  }
}
