import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { SCALE } from './harness.ts';

const SUFFIX = '.bench.ts';
const names = readdirSync(new URL('.', import.meta.url))
  .filter((file) => file.endsWith(SUFFIX))
  .map((file) => file.slice(0, -SUFFIX.length));
const asked = process.argv.slice(2);

if (asked.length === 0 || asked.some((name) => !names.includes(name))) {
  console.error(`Usage: npm run bench -- NAME...\nThe benchmarks are: ${names.join(', ')}`);
  console.error('SPOOR_BENCH_SCALE=0.1 runs them on a tenth of the data.');
  process.exit(1);
}

for (const name of asked) {
  const machine = `${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}`;
  console.log(`\n${name}, at scale ${SCALE}, on ${machine}`);
  const { run } = (await import(`./${name}${SUFFIX}`)) as { run(): Promise<void> };
  await run();
}
