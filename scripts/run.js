// Behind the npm scripts: sets the checkout up if need be, then does the task.
import { spawn } from 'node:child_process';
import { findBrowser } from './browser.js';
import { startCluster, startPostgres } from './engines.js';
import { build, checkNode, install, markInstalled } from './setup.js';
import { environment, findOnPath, installFromApt, root, run } from './steps.js';

const [task, ...args] = process.argv.slice(2);
const DEV_ADDRESS = 'http://localhost:5173';

async function buildAndFindBrowser() {
  build();
  return { env: { SPOOR_BROWSER: await findBrowser() } };
}

/** Runs a project of vitest.config.ts. Build first: its threads start from the build. */
function vitest(project, filters, { env } = {}) {
  const SPOOR_BUILT_ENTRY = new URL('../dist/server/main.js', import.meta.url).href;
  run('vitest', ['run', '--project', project, ...filters], { env: { ...env, SPOOR_BUILT_ENTRY } });
}

const tasks = {
  build,

  async start() {
    build();
    process.argv = [process.execPath, 'spoor', 'serve', ...args];
    await import('../bin/spoor.js');
  },

  dev() {
    const options = { cwd: root, stdio: 'inherit', env: environment };
    const serve = ['server/cli/main.ts', 'serve', '--base-url', DEV_ADDRESS, ...args];
    const halves = [
      spawn('tsx', ['watch', '--clear-screen=false', ...serve], options),
      spawn('vite', ['--clearScreen', 'false'], options),
    ];
    const stop = () => halves.forEach((half) => half.kill());
    halves.forEach((half) => half.on('exit', stop));
    process.on('SIGTERM', stop);
  },

  async test() {
    const options = await buildAndFindBrowser();
    vitest('own', [], options);
    run('playwright', ['test', '--project', 'journeys'], options);
  },

  'test:scenarios'() {
    build();
    vitest('scenarios', args);
  },

  async 'test:pages'() {
    run('playwright', ['test', '--project', 'details', ...args], await buildAndFindBrowser());
  },

  async 'test:samples'() {
    if (!findOnPath(['dnstwist'])) installFromApt('dnstwist', 'These tests need dnstwist on PATH.');
    const options = await buildAndFindBrowser();
    vitest('samples', [], options);
    run('playwright', ['test', '--project', 'samples'], options);
  },

  async 'test:postgres'() {
    build();
    vitest('remote', args, { env: await startPostgres() });
  },

  'test:servers'() {
    build();
    vitest('servers', args);
  },

  async 'test:cluster'() {
    build();
    const options = { env: await startCluster() };
    vitest('remote', args, options);
    // Last, because it kills a node.
    vitest('cluster', [], options);
  },

  async 'test:release'() {
    const options = await buildAndFindBrowser();
    vitest('release', args, options);
    if (args.length === 0) run('playwright', ['test', '--project', 'release'], options);
  },

  async screenshots() {
    const pages = [
      '/',
      '/lookup/larkspur-login.example',
      '/intel/matches',
      '/machines/10.20.2.37',
      '/lists > Office resolvers',
      '/attack-surface',
      '/look-alikes',
    ];
    const where = ['--out', 'docs/images', '--views', 'light'];
    run('tsx', ['scripts/screenshots.ts', ...where, ...pages], await buildAndFindBrowser());
  },

  docs() {
    run('tsx', ['scripts/docs.ts']);
  },

  fuzz() {
    run('tsx', ['testing/fuzz/main.ts', ...args]);
  },

  async bench() {
    const { env } = await buildAndFindBrowser();
    if (args.includes('postgres')) Object.assign(env, await startPostgres());
    run('tsx', ['bench/main.ts', ...args], { env });
  },
};

checkNode();
if (task !== 'prepare') {
  install();
  await tasks[task]();
} else if (!process.env.SPOOR_INSTALLING) {
  // npm has just installed the packages itself: for `npm ci`, `npm pack` or a git URL.
  markInstalled();
  build();
}
