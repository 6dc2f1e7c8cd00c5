import { gzipSync } from 'node:zlib';
import { expectAccessible } from './checks.ts';
import { demoTest, expect, test } from './fixtures.ts';
import { settled } from './settled.ts';

test('the palette reads a pasted value, and reaches pages, recent lookups and the actions of a page', async ({
  page,
}) => {
  async function choose(text, option) {
    await settled(page);
    await page.keyboard.press('Control+k');
    await page.getByRole('combobox').fill(text);
    await settled(page);
    await expect(page.getByRole('option', { selected: true })).toContainText(option);
    await page.keyboard.press('Enter');
    await expect(page.getByRole('dialog')).toBeHidden();
  }
  await page.goto('/');

  await choose(' 192.0.2[.]10 ', 'Look up 192.0.2.10');
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('192.0.2.10');
  await choose('classify', 'Classify');
  await page.getByRole('menuitem', { name: 'Suspicious' }).click();
  await expect(page.getByText('Classification saved')).toBeVisible();

  await choose('formats', 'Formats');
  await expect(page).toHaveURL('/data/formats');
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Data');
  await page.keyboard.press('Control+k');
  await expect(page.getByRole('group', { name: 'Recent lookups' })).toContainText('192.0.2.10');
  await expectAccessible(page);
});

demoTest('the palette finds each kind of object', async ({ page }) => {
  await page.goto('/');
  await expect(page.getByRole('heading', { name: 'Needs your attention' })).toBeVisible();
  await page.keyboard.press('Control+k');
  for (const [text, group, option] of [
    ['brand wa', 'Projects', 'Brand watch'],
    ['grey her', 'Profiles', 'Grey Heron'],
    ['paper heron', 'Articles', 'Paper Heron'],
    ['vpn.lark', 'Assets', 'vpn.larkspur.example'],
    ['quayside', 'Vendors', 'Quayside Customs'],
    ['cve-20', 'CVEs', 'CVE-20'],
  ]) {
    await page.getByRole('combobox').fill(text);
    await expect(page.getByRole('group', { name: group })).toContainText(option);
  }
});

demoTest("a domain's tabs fit one line, and a phone shows the open one", async ({ page }) => {
  await page.setViewportSize({ width: 1440, height: 900 });
  await page.goto('/lookup/larkspur.example');
  await settled(page);
  const last = page.getByRole('tab').last();
  expect((await page.getByRole('tablist').boundingBox()).height).toBeLessThan(40);
  await expect(last).toBeInViewport({ ratio: 0.99 });
  await last.click();
  await page.setViewportSize({ width: 320, height: 2000 });
  await expect(last).toBeInViewport({ ratio: 0.99 });
});

test('the theme follows the system until one is chosen, and holds before the app has loaded', async ({
  page,
}) => {
  const root = page.locator('html');
  await page.emulateMedia({ colorScheme: 'dark' });
  await page.goto('/');
  await expect(root).toHaveAttribute('data-theme', 'dark');
  await page.getByRole('button', { name: 'Theme' }).click();
  await page.getByRole('menuitemradio', { name: 'Light' }).click();
  await expect(root).toHaveAttribute('data-theme', 'light');

  await page.route('**/assets/*.js', (route) => route.abort());
  await page.reload();
  await expect(root).toHaveAttribute('data-theme', 'light');
});

test('single-key shortcuts can be turned off, and a phone gets a drawer', async ({ page }) => {
  await page.goto('/no/such/page');
  await expect(page.getByText('There is no page at this address')).toBeVisible();
  await page.keyboard.press('?');
  await page.getByRole('switch', { name: 'Use single-key shortcuts' }).uncheck();
  await page.keyboard.press('Escape');
  await expect(page.getByRole('dialog')).toBeHidden();
  await page.keyboard.press('/');
  await expect(page.getByRole('searchbox')).not.toBeFocused();

  await page.setViewportSize({ width: 320, height: 640 });
  await page.getByRole('button', { name: 'Open navigation' }).click();
  await page.getByRole('dialog').getByRole('link', { name: 'Data', exact: true }).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Data');
  await expect(page.getByRole('dialog')).toBeHidden();
});

test('a browser may keep the scripts, but not the page that names them', async ({ request }) => {
  const page = await request.get('/projects');
  const script = await request.get(/\/assets\/[^"]+\.js/.exec(await page.text())[0]);
  expect(page.headers()['cache-control']).toBe('no-cache');
  expect(script.headers()['cache-control']).toContain('immutable');
});

test('the first load holds less than 250 kB of gzipped JavaScript', async ({ request }) => {
  const html = await (await request.get('/')).text();
  const scripts = [...html.matchAll(/"(\/[^"]+\.js)"/g)].map(([, path]) => request.get(path));
  const bodies = await Promise.all(scripts.map(async (script) => (await script).body()));
  const bytes = bodies.reduce((sum, body) => sum + gzipSync(body).length, 0);
  expect(bytes).toBeGreaterThan(50_000);
  expect(bytes).toBeLessThan(250_000);
});
