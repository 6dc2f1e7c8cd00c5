// Debian's servers for tests. They are unpacked, not installed, so no system service is set up.
import { existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fail, findOnPath, isRoot, root, run, step } from './steps.js';

const HOME = join(root, 'node_modules', '.cache', 'debian');
const PACKAGES = { dnsmasq: 'dnsmasq-base', unbound: 'unbound', named: 'bind9', squid: 'squid' };

const unpacked = (program) => join(HOME, 'usr', 'sbin', program);

function unpack(packages) {
  const remedy = `These tests need the programs of these packages on PATH: ${packages.join(', ')}.`;
  if (!isRoot || !findOnPath(['apt-get'])) fail(remedy);

  const downloads = join(HOME, 'downloads');
  mkdirSync(join(downloads, 'partial'), { recursive: true });
  const flags = ['-y', '-qq', '--download-only', '--reinstall', '--no-install-recommends'];
  const place = ['-o', `Dir::Cache::archives=${downloads}`];
  run('apt-get', ['update', '-qq'], { remedy });
  run('apt-get', ['install', ...flags, ...place, ...packages], { remedy });

  for (const file of readdirSync(downloads).filter((name) => name.endsWith('.deb'))) {
    run('dpkg-deb', ['--extract', join(downloads, file), HOME], { remedy });
  }
  rmSync(downloads, { recursive: true });
}

/** The path of `dnsmasq`, `unbound`, `named` or `squid`, and the variables that it needs to run. */
export function debianProgram(program) {
  const installed = findOnPath([program]);
  if (installed) return { path: installed, env: {} };
  if (!existsSync(unpacked(program))) {
    step(`Unpacking ${PACKAGES[program]}`, () => unpack([PACKAGES[program]]));
  }

  const libraries = [join(HOME, 'lib'), join(HOME, 'usr', 'lib')]
    .filter(existsSync)
    .flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)))
    .filter((folder) => folder.includes('-linux-'));
  return { path: unpacked(program), env: { LD_LIBRARY_PATH: libraries.join(delimiter) } };
}
