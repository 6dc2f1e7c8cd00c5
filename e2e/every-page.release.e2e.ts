import { expectAccessible, expectFitsPhone } from './checks.ts';
import { expect, demoTest as test } from './fixtures.ts';

const MOST_PAGES = 150;
const NAME = '/lookup/larkspur-login.example';
const ADDRESS = '/lookup/203.0.113.142';

/** Pages that differ only in what they are about are of one kind, and one of each is enough. */
function kindOf(href) {
  return new URL(href, 'http://localhost').pathname
    .replace(/^\/(lookup|intel\/profiles)\/.+/, '/$1/:value')
    .replace(/\/(?:[0-9a-f-]{8,}|CVE-[\d-]+|\d+)(?=\/|$)/g, '/:id');
}

test('every page that the demo links to is accessible in both themes and fits a phone', async ({
  page,
}) => {
  test.setTimeout(1_200_000);
  const queue = new Map([
    ['/', '/'],
    [kindOf(NAME), NAME],
    [ADDRESS, ADDRESS],
  ]);
  const problems = [];

  async function checkView(name) {
    await expect(page.locator('[data-loading]')).toHaveCount(0);
    for (const check of [expectAccessible, expectFitsPhone]) {
      await check(page).catch((error) => problems.push(`${name}: ${error.message}`));
    }
    await page.emulateMedia({ colorScheme: 'light' });
    await page.setViewportSize({ width: 1440, height: 900 });

    const links = await page
      .locator('a[href^="/"]')
      .evaluateAll((all) => all.map((link) => link.getAttribute('href')));
    for (const link of links.filter((each) => !each.startsWith('/api/'))) {
      if (!queue.has(kindOf(link)) && queue.size < MOST_PAGES) queue.set(kindOf(link), link);
    }
  }

  // The map grows as it is walked.
  for (const href of queue.values()) {
    await page.goto(href);
    await expect(page.locator('h1')).toBeVisible();
    await page.waitForLoadState('networkidle');
    await checkView(href);
    for (const tab of (await page.getByRole('tab').all()).slice(1)) {
      await tab.click();
      await checkView(`${href}, ${await tab.textContent()}`);
    }
  }
  console.log(`${queue.size} pages checked`);
  expect(queue.size).toBeGreaterThan(40);
  expect(problems).toEqual([]);
});
