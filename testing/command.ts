import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { packageRoot } from '#server/platform/paths.ts';
import { basic, clientOf } from './instance.ts';

/** The built command of this checkout. A test may run another, or wrap this one. */
export const BUILT = [process.execPath, join(packageRoot, 'bin', 'spoor.js')];

/** The machine's proxy would carry a test's calls away from the stand-ins. */
const NO_PROXY = { https_proxy: '', HTTPS_PROXY: '', no_proxy: '', NO_PROXY: '' };

const launch = ([program, ...first], args, env = {}) =>
  spawn(program, [...first, ...args], { env: { ...process.env, ...NO_PROXY, ...env } });

/** Runs the built command to its end. */
export async function spoor(args, { input = '', env = {}, command = BUILT } = {}) {
  const child = launch(command, args, env);
  child.stdin.end(input);
  const [stdout, stderr, [status]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'exit'),
  ]);
  return { status, stdout, stderr };
}

/** Adds an admin by command, and returns a way to call any server on that folder as them. */
export async function addAdmin(dataDir, command = BUILT) {
  const add = ['user', 'add', 'admin@acme.example', '--role', 'admin', '--json'];
  const { stdout } = await spoor([...add, '--data', dataDir], { command });
  const { username, apiKey } = JSON.parse(stdout);
  return (server) => clientOf(server.url, { authorization: basic(username, apiKey) });
}

/** Starts the built server as a process of its own, which a test may kill. */
export async function spawnServer(dataDir, args = [], command = BUILT) {
  const child = launch(command, ['serve', '--port', '0', '--data', dataDir, ...args]);
  const exited = once(child, 'exit');
  let output = '';
  const url = await new Promise((resolve, reject) => {
    const read = (chunk) => {
      const address = /running at (\S+)\n/.exec((output += chunk))?.[1];
      if (address) resolve(address);
    };
    child.stdout.on('data', read);
    child.stderr.on('data', read);
    exited.then(() => reject(new Error(`The server did not start: ${output}`)));
  });
  const kill = (signal = 'SIGTERM') => child.kill(signal) && exited;
  return { url, pid: child.pid, kill, output: () => output };
}
