import { defineConfig } from 'vitest/config';

const FOLDERS = '{contract,server,src,testing,scripts}';
const SAMPLES = `${FOLDERS}/**/*.samples.test.ts`;
const RELEASE = `${FOLDERS}/**/*.release.test.ts`;
const SERVERS = `${FOLDERS}/**/*.servers.test.ts`;
const REMOTE = `${FOLDERS}/**/*.remote.test.ts`;
const CLUSTER = `${FOLDERS}/**/*.cluster.test.ts`;

/** Many steps against a server with threads. `npm test` has no time for them; `.ci/run` has. */
const SCENARIOS = [
  'server/cli/commands.test.ts',
  'server/modules/attack-surface/{findings,history,reach,rescans}.test.ts',
  'server/modules/data/{undo,undo-formats}.test.ts',
  'server/modules/inventory/discovery/discovery.test.ts',
  'server/modules/lists/*.test.ts',
  'server/modules/sharing/sharing.test.ts',
  'server/platform/http/hostile-requests.test.ts',
  'server/platform/jobs/recovery.test.ts',
  'testing/rebuild/rebuild.test.ts',
];

/** The tests of the store, which `remote` runs on other engines than the embedded one. */
const STORE_SUITE = [
  'server/store/sightings/store.test.ts',
  'server/store/ingest/import.test.ts',
  'server/store/events/events.test.ts',
  'server/modules/intel/events/events.test.ts',
  'server/modules/data/undo.test.ts',
  'server/modules/lookup/lookup.test.ts',
  'server/modules/demo/demo.test.ts',
  'server/modules/live/repairs/mend-circl.test.ts',
];

// Test files share their modules: loading the server anew for each would take most of the run.
// The zone is not UTC, so that a local time used by mistake shows.
const shared = { isolate: false, env: { TZ: 'Europe/Paris' }, hookTimeout: 300_000 };

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      {
        test: {
          ...shared,
          name: 'own',
          include: [`${FOLDERS}/**/*.test.ts`],
          exclude: [SAMPLES, SERVERS, RELEASE, REMOTE, CLUSTER, ...SCENARIOS],
          testTimeout: 120_000,
        },
      },
      { test: { ...shared, name: 'scenarios', include: SCENARIOS, testTimeout: 180_000 } },
      {
        test: {
          ...shared,
          name: 'remote',
          include: [...STORE_SUITE, REMOTE],
          testTimeout: 300_000,
        },
      },
      { test: { ...shared, name: 'cluster', include: [CLUSTER], testTimeout: 900_000 } },
      {
        test: {
          ...shared,
          name: 'servers',
          include: [SERVERS],
          testTimeout: 180_000,
          fileParallelism: false,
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
