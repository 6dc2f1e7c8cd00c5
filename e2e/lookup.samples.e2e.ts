import { samplePath } from '#testing/read-file.ts';
import { rowsOf } from './checks.ts';
import { expect, test } from './fixtures.ts';

test('a real Zeek log shows where ise.wrccdc.org pointed, and when', async ({ page }) => {
  await page.goto('/data');
  await page.getByLabel('Files to import').setInputFiles(samplePath('zeek/wrccdc-dns.log.gz'));
  await page.getByRole('button', { name: 'Import', exact: true }).click();
  await expect(page.getByText('53,615 read')).toBeVisible({ timeout: 60_000 });

  await page.getByRole('searchbox').fill('ise.wrccdc.org');
  await page.keyboard.press('Enter');
  await expect(rowsOf(page, 'Resolutions')).toHaveText([
    /134\.71\.3\.16.*2018-03-24 17:15:20 UTC.*2018-03-24 17:36:19 UTC.*14,316.*zeek/,
    /2620:df:8000:1601:0:1:3:16.*2018-03-24 17:15:20 UTC.*2018-03-24 17:36:16 UTC.*7,830/,
  ]);
  await page.locator('[data-day="2018-03-24"]').hover();
  await expect(page.getByText('2018-03-24: 2 resolutions')).toBeVisible();

  await page.getByRole('tab', { name: 'DNS records' }).click();
  await expect(rowsOf(page, 'DNS records')).toContainText([/ise\.wrccdc\.cpp\.edu.*CNAME/]);
});
