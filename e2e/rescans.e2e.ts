import { nessusItem, nessusScan } from '#testing/scanner-files.ts';
import { expectAccessible, rowsOf } from './checks.ts';
import { expect, test } from './fixtures.ts';

test('a lead declares a scan complete, and confirms what a later one lacks', async ({
  page,
  admin,
}) => {
  await admin.call('POST /api/v1/inventory/seeds', { values: ['example.com'] });
  await admin.upload(nessusScan(1, [nessusItem(20001)]));

  await page.goto('/data');
  const buffer = Buffer.from(nessusScan(8, [], { policy: 'Other' }));
  await page
    .locator('input[type=file]')
    .first()
    .setInputFiles({ name: 'week2.nessus', mimeType: 'text/xml', buffer });
  await page.getByRole('button', { name: 'Declare complete…' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Declare complete' }).click();
  await expect(page.getByText('Declared complete')).toBeVisible();
  await page.getByRole('button', { name: 'Import', exact: true }).click();
  await expect(page.getByRole('link', { name: /^Look up/ })).toBeVisible();

  await admin.upload(nessusScan(15, [nessusItem(20001)]));
  await admin.upload(nessusScan(22, [], { policy: 'Other' }));
  await page.goto('/attack-surface/fixes');
  await page.getByRole('main').getByRole('link', { name: 'Review' }).click();
  await expect(rowsOf(page, 'Findings')).toContainText('Not in the latest scan');
  await page.getByRole('button', { name: 'Plugin 20001', exact: true }).click();
  await expect(page.getByRole('list', { name: 'History' })).toContainText(
    /Fixed 2024-05-08.*Reopened 2024-05-15/,
  );
  await expectAccessible(page);
  await page.keyboard.press('Escape');

  await page.getByRole('button', { name: 'Confirm all as fixed' }).click();
  await page.getByRole('button', { name: 'Confirm as fixed' }).click();
  await expect(page.getByRole('button', { name: 'Confirm all as fixed' })).toBeHidden();
  await page.goto('/attack-surface/findings?status=fixed');
  await expect(rowsOf(page, 'Findings')).toContainText('Marked fixed');
});
