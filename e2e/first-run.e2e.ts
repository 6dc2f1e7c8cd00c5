import { expectAccessible, expectFitsPhone, rowsOf } from './checks.ts';
import { asFile, SHOP_LOG } from './dns-logs.ts';
import { expect, freshTest as test } from './fixtures.ts';

test('a new user sets up, uploads a log, looks a name up, pivots, tags, and finds it all after a reload', async ({
  page,
  server,
}) => {
  await page.goto('/');
  await expect(page.getByRole('heading', { name: 'Open the setup link' })).toBeVisible();

  await page.goto(server.setupLink);
  await page.getByLabel('E-mail').fill('ada@example.com');
  await page.getByLabel('Password').fill('short');
  await page.getByLabel('Organization').fill('Acme');
  await page.getByRole('button', { name: 'Create account' }).click();
  await expect(page.getByLabel('Password')).toHaveAccessibleDescription(
    'Use at least 10 characters',
  );
  await expectAccessible(page);
  await expectFitsPhone(page);
  await page.getByLabel('Password').fill('long enough at last');
  await page.keyboard.press('Enter');

  await page.getByRole('link', { name: 'Import a file' }).first().click();
  await page.getByLabel('Files to import').setInputFiles(asFile('dns.log', SHOP_LOG));
  await expect(page.getByRole('textbox', { name: 'Source' })).toHaveValue('zeek');
  await page.getByRole('button', { name: 'Import', exact: true }).click();
  await expect(rowsOf(page, 'Imports')).toHaveText([/dns\.log.*Imported.*zeek/]);

  await page.keyboard.press('/');
  await page.keyboard.type('Shop[.]Example[.]COM\n');
  await expect(page).toHaveURL('/lookup/shop.example.com');
  await expect(rowsOf(page, 'Resolutions')).toHaveText([
    /198\.51\.100\.7.*2024-02-04 23:30:00 UTC.*zeek/,
    /192\.0\.2\.10.*2024-01-10 08:00:00 UTC.*2024-01-20 09:15:30 UTC.*zeek/,
  ]);

  await rowsOf(page, 'Resolutions').getByRole('link', { name: '198.51.100.7' }).click();
  await expect(rowsOf(page, 'Resolutions')).toHaveText([
    /blog\.example\.net/,
    /shop\.example\.com/,
  ]);
  await page.getByRole('button', { name: 'Add tag' }).click();
  await expect(page.getByRole('textbox', { name: 'Tag' })).toBeFocused();
  await page.keyboard.type('shared host\n');
  await expect(page.getByText('Saved', { exact: true })).toBeVisible();

  await page.reload();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('198.51.100.7');
  await expect(page.getByText('shared host')).toBeVisible();
  await page.goBack();
  await expect(rowsOf(page, 'Resolutions').first()).toContainText('shared host');
});
