// Drives the shipped command, so that what is measured is what users run. Memory needs Linux.
import { type ChildProcess, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createReadStream, readFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { json, text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Role, splitRouteKey } from '#contract/route.ts';
import type { Input, Output, RouteName } from '#contract/routes.ts';
import type { ImportRecord } from '#contract/routes/data/data.ts';
import { packageRoot } from '#server/platform/paths.ts';
import { timeMs } from './harness.ts';

function launch(args: string[]): ChildProcess & { stdout: Readable } {
  const profiles = process.env.SPOOR_BENCH_PROFILES;
  const profiling = profiles ? ['--cpu-prof', `--cpu-prof-dir=${profiles}`] : [];
  const command = [...profiling, join(packageRoot, 'bin', 'spoor.js'), ...args];
  return spawn(process.execPath, command, { stdio: ['ignore', 'pipe', 'inherit'] });
}

/** Resident memory in MB: now (`VmRSS`), or at its highest (`VmHWM`). */
export function memoryMb(pid: number | undefined, field: 'VmRSS' | 'VmHWM'): number {
  try {
    const status = readFileSync(`/proc/${pid}/status`, 'utf8');
    return Number(new RegExp(`${field}:\\s+(\\d+)`).exec(status)?.[1] ?? 0) / 1024;
  } catch {
    return 0;
  }
}

/** The time for which a process and its threads have run. Other programs hardly affect it. */
export function cpuMs(pid: number | undefined): number {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(' ').slice(13);
  return (Number(user) + Number(system)) * 10;
}

export interface CommandRun {
  output: string;
  seconds: number;
  peakMb: number;
}

export async function spoor(...args: string[]): Promise<CommandRun> {
  const started = performance.now();
  const child = launch(args);
  let peakMb = 0;
  const watch = setInterval(() => (peakMb = Math.max(peakMb, memoryMb(child.pid, 'VmHWM'))), 50);
  const [output, [status]] = await Promise.all([text(child.stdout), once(child, 'exit')]);
  clearInterval(watch);
  if (status !== 0) throw new Error(`spoor ${args.join(' ')} failed: ${output}`);
  return { output, seconds: (performance.now() - started) / 1000, peakMb };
}

export interface BenchServer {
  url: string;
  pid: number | undefined;
  authorization: string;
  call<Name extends RouteName>(route: Name, input: Input<Name>): Promise<Output<Name>>;
  stop(): Promise<void>;
}

/** Returns the new user's `Authorization` header. */
export async function addUser(dataDir: string, role: Role, ...flags: string[]): Promise<string> {
  const user = ['user', 'add', `${randomUUID()}@example.com`, '--role', role, '--json'];
  const { username, apiKey } = JSON.parse(
    (await spoor(...user, ...flags, '--data', dataDir)).output,
  ) as Record<string, string>;
  return `Basic ${btoa(`${username}:${apiKey}`)}`;
}

/** Serves a data folder, with a new admin to call it as. */
export async function serve(dataDir: string, flags = ['--offline']): Promise<BenchServer> {
  const authorization = await addUser(dataDir, 'admin');
  const child = launch(['serve', '--data', dataDir, '--port', '0', ...flags]);
  process.on('exit', () => child.kill());
  let url = '';
  for await (const line of createInterface(child.stdout)) {
    url = /running at (\S+)/.exec(line)?.[1] ?? '';
    if (url) break;
  }
  child.stdout.resume();

  async function call<Name extends RouteName>(
    route: Name,
    input: Input<Name>,
  ): Promise<Output<Name>> {
    const { method, path } = splitRouteKey(route);
    const fields: Record<string, unknown> = input;
    const address = new URL(
      url + path.replace(/:(\w+)/g, (_, name: string) => encodeURIComponent(String(fields[name]))),
    );
    for (const [name, value] of method === 'GET' ? Object.entries(fields) : []) {
      if (value === undefined) continue;
      address.searchParams.set(name, typeof value === 'string' ? value : JSON.stringify(value));
    }
    const body = method === 'GET' ? undefined : JSON.stringify(input);
    const response = await fetch(address, { method, body, headers: { authorization } });
    if (!response.ok) throw new Error(`${route}: ${await response.text()}`);
    return (await response.json()) as Output<Name>;
  }

  async function stop(): Promise<void> {
    child.kill();
    await once(child, 'exit');
  }

  return { url, pid: child.pid, authorization, call, stop };
}

export function upload(server: BenchServer, path: string, query = ''): Promise<ImportRecord> {
  return new Promise((resolve, reject) => {
    const options = { method: 'POST', headers: { authorization: server.authorization } };
    const posted = request(`${server.url}/api/v1/imports?wait=true${query}`, options, (response) =>
      resolve(json(response) as Promise<ImportRecord>),
    );
    createReadStream(path).pipe(posted.on('error', reject));
  });
}

/** Tags a value ten times a second until some work ends, and returns how long each edit took. */
export async function editTimesDuring(
  server: BenchServer,
  work: Promise<unknown>,
): Promise<number[]> {
  const times: number[] = [];
  const ended = work.then(() => true);
  do {
    const edit = { query: `edit-${times.length}.example`, tags: ['bench'] };
    times.push(await timeMs(() => server.call('POST /pt/v2/actions/tags', edit)));
  } while (!(await Promise.race([ended, sleep(100, false)])));
  return times;
}
