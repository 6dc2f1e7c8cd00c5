// Photographs pages of the demo: npx tsx scripts/screenshots.ts --out DIR [--views light,dark] PATH...
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { type BrowserContextOptions, chromium, type Page } from '@playwright/test';
import { launchOptions } from '#e2e/browser.ts';
import { serveDemo } from '#e2e/server.ts';
import { settled } from '#e2e/settled.ts';

const VIEWS: Record<string, BrowserContextOptions> = {
  light: { viewport: { width: 1440, height: 900 }, colorScheme: 'light' },
  dark: { viewport: { width: 1440, height: 900 }, colorScheme: 'dark' },
  laptop: { viewport: { width: 1280, height: 800 }, colorScheme: 'light' },
  tablet: { viewport: { width: 768, height: 1024 }, colorScheme: 'dark' },
  narrow: { viewport: { width: 320, height: 720 }, colorScheme: 'light', hasTouch: true },
};

const { values: options, positionals: shots } = parseArgs({
  allowPositionals: true,
  options: {
    out: { type: 'string', default: 'test-results/screenshots' },
    views: { type: 'string', default: 'light,dark,narrow' },
    full: { type: 'boolean', default: false },
  },
});

/** A shot is a path, then any texts to click in turn: `/data > Sources`. */
async function photograph(page: Page, shot: string, view: string): Promise<void> {
  const [path = '/', ...clicks] = shot.split(' > ');
  await page.goto(path);
  await settled(page);
  for (const text of clicks) {
    await page.getByText(text).or(page.getByLabel(text)).filter({ visible: true }).first().click();
    await page.waitForTimeout(500);
    await settled(page);
  }
  // A list is rehearsed in the background, which `settled` cannot see.
  await page.getByText('Running the last').waitFor({ state: 'hidden' });
  await settled(page);
  const name = shot.replace(/\W+/g, '-').replace(/^-|-$/g, '').slice(0, 80) || 'home';
  const file = join(options.out, `${name}-${view}.png`);
  await page.screenshot({ path: file, fullPage: options.full });
  const tooWide = await page.evaluate(() => document.documentElement.scrollWidth > innerWidth);
  console.log(file, tooWide ? '(scrolls sideways)' : '');
}

const browser = await chromium.launch(launchOptions);
const { url, email, password, stop } = await serveDemo();
try {
  for (const view of options.views.split(',')) {
    const page = await browser.newPage({ ...VIEWS[view], baseURL: url });
    page.setDefaultTimeout(15_000);
    page.on('console', (message) => message.type() === 'error' && console.error(message.text()));
    await page.request.post('/api/v1/session', { data: { email, password } });
    for (const shot of shots) await photograph(page, shot, view);
    await page.close();
  }
} finally {
  await Promise.all([browser.close(), stop()]);
}
