import { defineConfig } from '@playwright/test';
import { launchOptions } from './e2e/browser.ts';

/** What `npm test` has time for. `.ci/run` runs the other files too. */
const JOURNEYS = '{first-run,start,lookup,projects,attack-surface}.e2e.ts';
const SAMPLES = '*.samples.e2e.ts';
const RELEASE = '*.release.e2e.ts';

export default defineConfig({
  testDir: 'e2e',
  workers: 2,
  forbidOnly: true,
  reporter: 'list',
  // Far more than any step needs, so that a busy machine fails nothing.
  timeout: 180_000,
  expect: { timeout: 30_000 },
  use: {
    launchOptions,
    viewport: { width: 1440, height: 900 },
    // Far from UTC, so that a local time used by mistake shows.
    timezoneId: 'America/Los_Angeles',
    // Axe would judge the contrast of a toast that is fading.
    contextOptions: { reducedMotion: 'reduce' },
    actionTimeout: 30_000,
    screenshot: 'only-on-failure',
  },
  projects: [
    { name: 'journeys', testMatch: JOURNEYS },
    { name: 'details', testMatch: '*.e2e.ts', testIgnore: [JOURNEYS, SAMPLES, RELEASE] },
    { name: 'samples', testMatch: SAMPLES },
    { name: 'release', testMatch: RELEASE },
  ],
});
