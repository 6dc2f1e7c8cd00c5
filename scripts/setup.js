import { createHash } from 'node:crypto';
import { existsSync, lstatSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fail, root, run, step } from './steps.js';

const INSTALL_STAMP = join(root, 'node_modules', '.spoor-installed');

const HALVES = [
  {
    name: 'server',
    config: 'vite.server.config.ts',
    inputs: ['contract', 'server', 'package-lock.json'],
  },
  {
    name: 'dashboard',
    config: 'vite.config.ts',
    inputs: ['contract', 'src', 'public', 'index.html', 'tailwind.config.ts', 'package-lock.json'],
  },
];

const digest = (text) => createHash('sha256').update(text).digest('hex');
const stampIs = (file, stamp) => existsSync(file) && readFileSync(file, 'utf8') === stamp;

// Native modules are built for one version of Node, so that is part of the stamp.
const installStamp = () =>
  digest(process.versions.modules + readFileSync(join(root, 'package-lock.json'), 'utf8'));

export function checkNode() {
  const [major, minor] = process.versions.node.split('.').map(Number);
  if ((major === 20 && minor >= 19) || (major === 22 && minor >= 12) || major > 22) return;
  fail(`Spoor needs Node.js 20.19+ or 22.12+, and this is ${process.version}. See nodejs.org.`);
}

export function markInstalled() {
  if (existsSync(join(root, 'package-lock.json'))) writeFileSync(INSTALL_STAMP, installStamp());
}

export function install() {
  const modules = lstatSync(join(root, 'node_modules'), { throwIfNoEntry: false });
  // A linked folder belongs to another checkout, and `npm ci` would empty it.
  if (modules?.isSymbolicLink() || stampIs(INSTALL_STAMP, installStamp())) return;
  step('Installing packages (up to three minutes if SQLite has to be compiled)', () => {
    run('npm', ['ci', '--include=dev', '--foreground-scripts', '--loglevel=error'], {
      env: { SPOOR_INSTALLING: '1', JOBS: process.env.JOBS ?? 'max' },
      remedy: [
        'The packages could not be installed. Check that the npm registry can be reached.',
        'If better-sqlite3 failed to compile, install Python 3, make and a C++ compiler:',
        '  Debian or Ubuntu: sudo apt-get install python3 make g++',
        '  macOS: xcode-select --install',
      ].join('\n'),
    });
    markInstalled();
  });
}

function describeFiles(path) {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return [];
  if (!stats.isDirectory()) return [`${path} ${stats.size} ${stats.mtimeMs}`];
  return readdirSync(path).flatMap((name) => describeFiles(join(path, name)));
}

/** Builds each half whose sources have changed since it was last built. */
export function build() {
  for (const { name, config, inputs } of HALVES) {
    const stampFile = join(root, 'dist', name, '.stamp');
    const files = [config, ...inputs].flatMap((input) => describeFiles(join(root, input)));
    const stamp = digest(files.join('\n'));
    if (stampIs(stampFile, stamp)) continue;
    step(`Building the ${name}`, () => {
      run('vite', ['build', '--config', config, '--logLevel', 'warn'], {
        remedy: `The ${name} did not build. If the code is unchanged, delete node_modules and retry.`,
      });
      writeFileSync(stampFile, stamp);
    });
  }
}
