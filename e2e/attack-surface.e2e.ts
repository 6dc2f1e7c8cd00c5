import { cpe, kevCatalogue, nvdPage, nvdRecord, supportDates } from '#testing/cve-files.ts';
import { scanOf } from '#testing/surface.ts';
import { downloaded, expectAccessible, expectFitsPhone, rowsOf } from './checks.ts';
import { demoTest, expect, test } from './fixtures.ts';

const CVE = 'CVE-2024-1001';
const MARKUP = '<img src=x onerror=alert(1)>';

test('a lead goes from nothing to a ranked list, and triages it', async ({
  page,
  admin,
  context,
}) => {
  await page.goto('/attack-surface');
  await expect(page.getByRole('link', { name: 'Add a domain' })).toBeVisible();

  const descriptions = [{ lang: 'en', value: MARKUP }];
  const affected = [cpe('a:f5:nginx', { versionEndExcluding: '1.20.1' })];
  const old = { 443: 'f5:nginx:1.19.0' };
  await admin.call('POST /api/v1/inventory/seeds', { values: ['example.com'] });
  await admin.upload(nvdPage(nvdRecord(CVE, 9.8, affected, { descriptions })));
  await admin.upload(kevCatalogue([CVE]));
  await admin.upload(supportDates('f5:nginx', { 1: null }));
  await admin.upload(scanOf(1, { 'a.example.com': old, 'b.example.com': old }));
  await page.reload();

  const high = page.getByRole('region', { name: 'High priority' });
  await expect(high).toContainText('2 observations');
  await expect(rowsOf(page, 'Insights').filter({ hasText: 'Expired certificates' })).toContainText(
    'Not checked',
  );
  await high.getByRole('link', { name: 'Known-exploited CVEs' }).click();
  await expect(page.getByRole('region', { name: 'Remediation' })).toContainText('Upgrade');
  const assets = rowsOf(page, 'Assets');
  await expect(assets).toHaveCount(2);
  await expect(assets.first()).toContainText('Stale');
  const csv = await downloaded(page, async () => {
    await page.getByRole('button', { name: 'Export' }).click();
    await page.getByRole('menuitem', { name: 'CSV' }).click();
  });
  expect(csv).toContain('b.example.com');

  await page.getByRole('button', { name: 'Triage a.example.com' }).press('Enter');
  await page.getByRole('menuitem', { name: 'Dismiss' }).press('Enter');
  await page.getByLabel('Reason').fill('Backported');
  await page.getByRole('button', { name: 'Dismiss' }).press('Enter');
  await expect(assets).toHaveCount(1);
  await page.getByRole('tab', { name: 'Dismissed or accepted 1' }).click();
  await expect(rowsOf(page, 'Findings')).toContainText(['Backported']);
  await page.getByRole('button', { name: `Triage ${CVE}` }).click();
  await page.getByRole('menuitem', { name: 'Restore' }).click();
  await expect(page.getByRole('tab', { name: 'Assets 2' })).toBeVisible();

  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.goto('/attack-surface/fixes');
  await page.getByRole('button', { name: 'Upgrade nginx', exact: true }).first().click();
  await page.getByRole('button', { name: 'Copy as ticket' }).click();
  await expect(page.getByText('Copied as a ticket')).toBeVisible();
  const ticket = await page.evaluate(() => navigator.clipboard.readText());
  expect(ticket).toMatch(
    /^# Upgrade nginx on a\.example\.com[^]*known exploited, fixed in 1\.20\.1/,
  );

  await page
    .getByRole('dialog')
    .getByRole('button', { name: `Triage ${CVE}` })
    .click();
  await page.getByRole('menuitem', { name: 'Mark fixed' }).click();
  await expect(page.getByRole('dialog')).toContainText('No finding is open here any more');

  await page.goto(`/attack-surface/cves/${CVE}`);
  await expect(page.getByText(MARKUP)).toBeVisible();
});

demoTest('a count leads to as many rows', async ({ page }) => {
  await page.goto('/attack-surface');
  const count = page
    .getByRole('region', { name: 'High priority' })
    .getByRole('link', { name: 'observations' });
  const observations = Number.parseInt(await count.innerText());
  await expectAccessible(page);
  await expectFitsPhone(page);
  await count.click();
  await expect(rowsOf(page, 'Observations')).toHaveCount(observations);
});

demoTest('a CVE in the news: are we or our suppliers exposed?', async ({ page }) => {
  await page.goto('/attack-surface/cves?knownExploited=true');
  await page.getByRole('link', { name: 'CVE-2099-1001', exact: true }).click();
  await expect(page.getByRole('region', { name: 'Priority score' })).toContainText('94 of 100');
  await expect(rowsOf(page, 'Findings')).toContainText([/legacy|staging/, /legacy|staging/]);
  await expectAccessible(page);
  await expectFitsPhone(page);

  const answers = page
    .getByRole('region', { name: 'Are you or your vendors exposed?' })
    .getByRole('listitem');
  const supplier = answers.filter({ hasText: 'Quayside Customs' });
  await expect(supplier).toContainText('Possibly');
  await supplier.getByRole('link', { name: '1 asset' }).click();
  await expect(rowsOf(page, 'Findings')).toContainText(['quayside-customs.example']);

  await page.getByRole('searchbox', { name: 'Search', exact: true }).fill('cve-2099-1021');
  await page.keyboard.press('Enter');
  await expect(page).toHaveURL('/attack-surface/cves/CVE-2099-1021');
  await expect(page.getByText('This CVE has no version data')).toBeVisible();

  await page.goto('/attack-surface/cves/CVE-2099-9999');
  await expect(page.getByRole('tabpanel')).toContainText('Not checked');
});

demoTest('suppliers are compared, and one gets a report', async ({ page }) => {
  await page.goto('/attack-surface/vendors');
  const vendors = rowsOf(page, 'Vendors');
  await expect(vendors.first()).toContainText(
    /Quayside Customs.*Exposed.*\d+ of \d+ assets checked/,
  );
  await expect(vendors.filter({ hasText: 'Beacon Helpdesk' })).toContainText('Too little data');
  await expectAccessible(page);
  await page.getByLabel('Compare by').selectOption('Databases open to the internet');
  await expect(page.getByRole('columnheader', { name: 'Databases open' })).toBeVisible();

  await vendors.getByRole('link', { name: 'Quayside Customs' }).click();
  await page.getByRole('link', { name: 'Report' }).click();
  await expect(page.getByRole('region', { name: 'What to do next' })).toContainText(
    'quayside-customs.example',
  );
  await page.emulateMedia({ media: 'print' });
  await expect(page.getByRole('navigation', { name: 'Main' })).toBeHidden();
});
