import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { startInstance } from '#testing/instance.ts';
import { derivedData, rebuild } from './derived-data.ts';
import { operation, OPERATIONS } from './operations.ts';

// To search further: REBUILD_SEED=7 REBUILD_STEPS=1000 npx vitest run testing/rebuild
const seed = Number(process.env.REBUILD_SEED ?? 1);
const numRuns = Number(process.env.REBUILD_STEPS ?? 80);

const OPENING = [
  ['addSeed', { seed: 'example.com' }],
  ['importCves', {}],
  ['importEvent', { version: 0, indicators: ['evil.example', '198.51.100.7'], source: 'feed' }],
  ['ask', { machine: '10.0.0.5', name: 'www.supplier.example', sensor: 'office', daysAgo: 1 }],
];

test(
  'after each of many operations, derived data equals a rebuild',
  { timeout: numRuns * 3000 },
  async () => {
    const instance = await startInstance({ offline: true, threads: true });
    onTestFinished(() => instance.stop());
    const user = instance.admin;
    const steps = [...OPENING, ...fc.sample(operation, { seed, numRuns, unbiased: true })];
    const filled = new Set();

    for (const [index, [kind, given]] of steps.entries()) {
      const [, , perform] = OPERATIONS[kind];
      await perform(user, given);
      await instance.settled();
      const followed = await derivedData(instance, user);
      await rebuild(instance, user);
      const step = `step ${index}, ${kind} ${JSON.stringify(given)}`;
      expect.soft(followed, step).toEqual(await derivedData(instance, user));
      for (const [part, rows] of Object.entries(followed)) if (rows.length > 0) filled.add(part);
    }

    // Empty lists would be equal too.
    expect([...filled].sort()).toEqual([
      'assets',
      'evaluated',
      'findings',
      'groups',
      'machines',
      'matches',
      'newDomains',
      'software',
    ]);
  },
);
