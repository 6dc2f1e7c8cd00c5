import { readFile } from 'node:fs/promises';
import { AxeBuilder } from '@axe-core/playwright';
import { expect } from '@playwright/test';
import { settled } from './settled.ts';

async function violations(page, rules) {
  // Sending axe's source again would take longer than most checks do.
  const axeSource = (await page.evaluate(() => 'axe' in window)) ? 'undefined' : undefined;
  const axe = new AxeBuilder({ page, axeSource })
    .setLegacyMode()
    .options({ resultTypes: ['violations'] });
  const { violations } = await (rules ? axe.withRules(rules) : axe).analyze();
  return violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
  );
}

/** Axe finds nothing wrong with what is on screen, overlays included, in either theme. */
export async function expectAccessible(page) {
  await settled(page);
  expect(await violations(page)).toEqual([]);
  await page.emulateMedia({ colorScheme: 'dark' });
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark');
  await settled(page);
  expect(await violations(page, ['color-contrast', 'link-in-text-block'])).toEqual([]);
  await page.emulateMedia({ colorScheme: 'light' });
}

/** At 320 px the page does not scroll sideways. */
export async function expectFitsPhone(page) {
  await settled(page);
  const before = page.viewportSize();
  await page.setViewportSize({ width: 320, height: 640 });
  await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
  await page.setViewportSize(before);
}

/** At 1280 px no table on the page scrolls sideways. */
export async function expectFitsLaptop(page) {
  await page.setViewportSize({ width: 1280, height: 800 });
  await settled(page);
  const tooWide = (tables) =>
    tables
      .filter((table) => table.offsetWidth > table.parentElement.clientWidth + 1)
      .map((table) => table.getAttribute('aria-label'));
  await expect.poll(() => page.getByRole('table').evaluateAll(tooWide)).toEqual([]);
}

/** The rows of the data table with this name, without its header. */
export function rowsOf(page, name) {
  return page.getByRole('table', { name }).locator('tbody').getByRole('row');
}

/** The text of the file that `action` downloads. */
export async function downloaded(page, action) {
  const [download] = await Promise.all([page.waitForEvent('download'), action()]);
  return readFile(await download.path(), 'utf8');
}
