import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fail, run, step } from './steps.js';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];

function findOnPath(names) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/** The path of a Chromium: from the setting, PATH, Playwright's own, or installed when root. */
export async function findBrowser() {
  const chosen = process.env.SPOOR_BROWSER;
  if (chosen && !existsSync(chosen)) fail(`SPOOR_BROWSER names ${chosen}, which does not exist.`);
  const found = chosen ?? findOnPath(NAMES);
  if (found) return found;

  const { chromium } = await import('@playwright/test');
  if (existsSync(chromium.executablePath())) return chromium.executablePath();

  const remedy =
    'The tests need Chromium. Run `npx playwright install chromium`, or set SPOOR_BROWSER to its path.';
  if (process.getuid?.() !== 0 || !findOnPath(['apt-get'])) fail(remedy);
  step('Installing Chromium', () => {
    const options = { remedy, env: { DEBIAN_FRONTEND: 'noninteractive' } };
    run('apt-get', ['update', '-qq'], options);
    run('apt-get', ['install', '-y', '-qq', '--no-install-recommends', 'chromium'], options);
  });
  return findOnPath(NAMES) ?? fail(remedy);
}
