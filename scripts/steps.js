// Runs before anything is installed, so it imports only from Node.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

export const environment = {
  ...process.env,
  PATH: [join(root, 'node_modules', '.bin'), process.env.PATH].join(delimiter),
};

export function fail(message) {
  console.error(`\n${message}`);
  process.exit(1);
}

/** Runs a program to its end. If it fails, prints the remedy and exits. */
export function run(command, args, { remedy, env } = {}) {
  const { status } = spawnSync(command, args, {
    cwd: root,
    stdio: 'inherit',
    env: { ...environment, ...env },
    shell: process.platform === 'win32',
  });
  if (status === 0) return;
  if (remedy) fail(remedy);
  process.exit(status ?? 1);
}

export function step(title, work) {
  const started = Date.now();
  console.log(`\n▸ ${title}…`);
  work();
  console.log(`✓ ${title} (${Math.round((Date.now() - started) / 1000)} s)`);
}

export const isRoot = process.getuid?.() === 0;

export function findOnPath(names) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/** Installs a Debian package when run as root, and otherwise fails with the remedy. */
export function installFromApt(name, remedy) {
  if (!isRoot || !findOnPath(['apt-get'])) fail(remedy);
  step(`Installing ${name}`, () => {
    const options = { remedy, env: { DEBIAN_FRONTEND: 'noninteractive' } };
    run('apt-get', ['update', '-qq'], options);
    run('apt-get', ['install', '-y', '-qq', '--no-install-recommends', name], options);
  });
}
