import { defineConfig } from 'vitest/config';

const FOLDERS = '{contract,server,src,testing,scripts}';
const SAMPLES = `${FOLDERS}/**/*.samples.test.ts`;
const RELEASE = `${FOLDERS}/**/*.release.test.ts`;

// Test files share their modules: loading the server anew for each would take most of the run.
// The zone is not UTC, so that a local time used by mistake shows.
const shared = { isolate: false, env: { TZ: 'Europe/Paris' }, hookTimeout: 120_000 };

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      {
        test: {
          ...shared,
          name: 'own',
          include: [`${FOLDERS}/**/*.test.ts`],
          exclude: [SAMPLES, RELEASE],
          testTimeout: 60_000,
        },
      },
      { test: { ...shared, name: 'samples', include: [SAMPLES], testTimeout: 180_000 } },
      {
        test: {
          ...shared,
          name: 'release',
          include: [RELEASE],
          testTimeout: 1_800_000,
          fileParallelism: false,
        },
      },
    ],
  },
});
