// npm run fuzz -- [--seed 1] [--seconds 60] [--from 0]
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';

const HANG_MS = 2000;
const HEAP_MB = 512;

const option = (fallback) => ({ type: 'string', default: fallback });
const { seed, seconds, from } = parseArgs({
  options: { seed: option('1'), seconds: option('60'), from: option('0') },
}).values;

const findings = new Set();
let folder;
let current = { number: Number(from) - 1 };
let endsAt;

function report(problem) {
  const { number, name, input } = current;
  if (findings.has(name + problem)) return;
  findings.add(name + problem);
  folder ??= mkdtempSync(join(tmpdir(), 'spoor-fuzz-'));
  const path = join(folder, `${number}-${name}`);
  writeFileSync(path, input);
  console.log(`${path}\n  ${problem}`);
}

/** Runs cases in a child until the time is up, or one of them hangs or kills it. */
async function runChild() {
  const child = fork(new URL('cases.ts', import.meta.url), [seed, String(current.number + 1)], {
    execArgv: ['--import', 'tsx', `--max-old-space-size=${HEAP_MB}`],
    serialization: 'advanced',
  });
  let watchdog;
  child.on('message', ({ started, problem }) => {
    if (child.killed) return;
    if (problem) return report(problem);
    clearTimeout(watchdog);
    endsAt ??= Date.now() + seconds * 1000;
    if (Date.now() > endsAt) return child.kill('SIGKILL');
    current = started;
    watchdog = setTimeout(() => {
      report(`No answer within ${HANG_MS} ms`);
      child.kill('SIGKILL');
    }, HANG_MS);
  });
  await once(child, 'exit');
  clearTimeout(watchdog);
  if (!child.killed && !watchdog) throw new Error('The fuzzer could not start.');
  if (!child.killed) report(`The process died, or needed over ${HEAP_MB} MB`);
}

do await runChild();
while (Date.now() < endsAt);

console.log(`Seed ${seed}, cases ${from} to ${current.number}: ${findings.size} findings`);
process.exitCode = findings.size > 0 ? 1 : 0;
