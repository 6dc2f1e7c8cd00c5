// Other commits of Spoor and other versions of Node, in folders of their own.
import { execFile } from 'node:child_process';
import { cpSync, existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { packageRoot } from '#server/platform/paths.ts';
import { scratchFolder } from '#testing/scratch.ts';

const SQLITE_BINARY = 'node_modules/better-sqlite3/build/Release/better_sqlite3.node';

/** Runs a line of shell without the variables that npm and Vitest have set for this run. */
export async function shell(cwd, line, env = {}) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(?:npm_(?!config_(?:registry|cache))|VITEST|SPOOR_|NODE_ENV$)/.test(name),
  );
  const options = { cwd, env: { ...Object.fromEntries(inherited), ...env }, maxBuffer: 2 ** 28 };
  const ran = promisify(execFile)('sh', ['-ec', line], options);
  return ran.then(
    ({ stdout }) => stdout,
    ({ stdout, stderr }) => Promise.reject(new Error(`${line}\n${stdout.slice(-8000)}\n${stderr}`)),
  );
}

export async function checkOut(commit) {
  const folder = scratchFolder();
  await shell(folder, 'git clone -q "$FROM" . && git checkout -q "$COMMIT"', {
    FROM: packageRoot,
    COMMIT: commit,
  });
  return folder;
}

/** SQLite takes minutes to compile, so an install on this version of Node may borrow ours. */
export function lendSqlite(folder) {
  cpSync(join(packageRoot, SQLITE_BINARY), join(folder, SQLITE_BINARY));
}

/** Installs a major version of Node from conda-forge. `env` makes npm use it. */
export async function installNode(major) {
  const home = join(packageRoot, 'node_modules', '.cache', `node-${major}`);
  const node = join(home, 'bin', 'node');
  if (!existsSync(node)) {
    const create = `micromamba create -y -q -p "$PLACE" -c conda-forge nodejs=${major}`;
    await shell(packageRoot, create, { PLACE: home });
  }
  const PATH = [join(home, 'bin'), process.env.PATH].join(delimiter);
  return { node, env: { PATH, npm_config_nodedir: home } };
}
