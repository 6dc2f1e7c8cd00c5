import { cpe, nvdPage, nvdRecord } from '#testing/cve-files.ts';
import { scanOf } from '#testing/surface.ts';
import { expectAccessible, expectFitsLaptop, expectFitsPhone, rowsOf } from './checks.ts';
import { demoTest, expect, test } from './fixtures.ts';

test('a brand’s fixes go to my team, by the due period that I set', async ({ page, admin }) => {
  const affected = [cpe('a:f5:nginx', { versionEndExcluding: '1.20.1' })];
  await admin.call('POST /api/v1/inventory/seeds', { values: ['example.com'] });
  await admin.upload(nvdPage(nvdRecord('CVE-2024-1001', 9.8, affected)));
  await admin.upload(scanOf(1, { 'a.example.com': { 443: 'f5:nginx:1.19.0' } }));
  await admin.call('POST /v0/workspace/brand', { brands: [{ name: 'Shop' }] });
  await admin.call('POST /v1/globalinventory/update', {
    assets: [{ name: 'a.example.com', type: 'HOST' }],
    properties: [{ name: 'brand', value: 'Shop' }],
  });

  await page.goto('/settings/owners');
  await page.getByLabel('High priority').fill('3');
  await page.getByRole('button', { name: 'Save periods' }).click();
  await expect(page.getByText('Due periods saved')).toBeVisible();
  await page.getByRole('button', { name: 'Add team' }).click();
  await page.getByLabel('Name', { exact: true }).fill('Web');
  await page.getByRole('checkbox').check();
  await page.getByRole('button', { name: 'Save team' }).click();
  await page.getByRole('button', { name: 'Add rule' }).click();
  await page.getByLabel('Assign by', { exact: true }).selectOption('Brand');
  await page.getByLabel('Brand', { exact: true }).selectOption('Shop');
  await page.getByLabel('Owner', { exact: true }).fill('Web');
  await page.getByRole('button', { name: 'Save rule' }).click();
  await expect(page.getByRole('region', { name: 'Rules' })).toContainText('Shop');
  await expectAccessible(page);

  await page.goto('/attack-surface/my-fixes');
  const due = new Date(Date.now() + 3 * 86_400_000).toISOString().slice(0, 10);
  await expect(rowsOf(page, 'Fixes').first()).toContainText(new RegExp(`1\\.20\\.1.*Web.*${due}`));

  await page.setViewportSize({ width: 320, height: 640 });
  const asset = rowsOf(page, 'Fixes').getByText('a.example.com').first();
  await asset.evaluate((name) => scrollBy(0, name.getBoundingClientRect().top - 320));
  await expect(asset).toBeInViewport({ ratio: 1 });
});

demoTest('a reached service comes first, and the report fits one sheet', async ({ page }) => {
  await page.goto('/attack-surface');
  await expect(
    page.getByRole('region', { name: 'Fix first' }).getByRole('listitem').first(),
  ).toContainText(
    /files\.larkspur\.example.*of Grey Heron, on .*then contacted a name never seen here/,
  );

  await page.getByRole('link', { name: 'Report' }).click();
  await expect(page.getByRole('region', { name: 'Conclusion' })).toContainText(
    'Urgent action is needed',
  );
  await page.getByLabel('Month').selectOption({ index: 1 });
  await expect(page.getByRole('region', { name: 'Conclusion' })).toContainText(
    'at the end of the month',
  );
  await expect(page.getByRole('article', { name: 'Report' })).not.toContainText(
    /observation|finding/i,
  );

  const pdf = await page.pdf({ format: 'Letter', margin: { top: '1cm', bottom: '1cm' } });
  expect(pdf.toString('latin1').match(/\/Type \/Page\b/g)).toHaveLength(1);
  await expectAccessible(page);
  await expectFitsPhone(page);

  await page.goto('/attack-surface/vendors');
  await expectFitsLaptop(page);
});
