import { existsSync } from 'node:fs';
import { fail, findOnPath, installFromApt } from './steps.js';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];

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
  installFromApt('chromium', remedy);
  return findOnPath(NAMES) ?? fail(remedy);
}
