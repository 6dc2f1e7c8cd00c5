import { ESTATE } from '#testing/inventory.ts';
import { expectAccessible, expectFitsPhone, rowsOf } from './checks.ts';
import { asFile } from './dns-logs.ts';
import { expect, test } from './fixtures.ts';
import { settled } from './settled.ts';

const openTab = (page, name) =>
  page.getByRole('navigation', { name: 'Inventory' }).getByRole('link', { name }).click();

async function discoveryEnded(page, admin) {
  const status = () => admin.call('GET /api/v1/inventory/status');
  await expect.poll(status).toMatchObject({ discovering: false });
  await expect(page.getByText('Discovering', { exact: true })).toBeHidden();
  await settled(page);
}

test('a lead goes from a domain to a reviewed, labelled inventory', async ({ page, admin }) => {
  for (const file of ESTATE) await admin.upload(file);
  await admin.call('POST /v0/workspace/tag', { tags: [{ name: 'live', color: 'green' }] });
  const dialog = page.getByRole('dialog');
  const assets = rowsOf(page, 'Assets');

  await page.goto('/inventory');
  await page.getByRole('link', { name: 'Start from a domain' }).click();
  await dialog.getByLabel('Seeds').fill('example.com\n192.0.2.0/25');
  await dialog.getByRole('button', { name: 'Add' }).click();
  await expect(rowsOf(page, 'Seeds')).toHaveCount(2);
  await discoveryEnded(page, admin);

  await openTab(page, 'Review');
  const card = page.getByRole('region', { name: 'Candidate under review' });
  await expect(card).toContainText('Registered with the e-mail address dns@example.com');
  await expectAccessible(page);
  await page.keyboard.press('a');
  await expect(card).toContainText('by-name.example');
  await page.keyboard.press('d');
  await expect(card.getByRole('list', { name: 'Chain from the seed' })).toContainText(
    /example\.com.*shop\.example\.com.*sister\.example/,
  );
  await expect(page.getByText('by-name.example: Dismissed')).toBeVisible();
  await page.keyboard.press('u');
  await expect(card).toContainText('by-name.example');
  await expect(page.getByText(/^5 candidates/)).toBeVisible();

  await openTab(page, 'Assets');
  await page.getByRole('button', { name: 'Filter by port' }).click();
  await page.getByRole('menuitemcheckbox', { name: '80' }).click();
  await page.keyboard.press('Escape');
  await expect(assets).toHaveCount(10);
  await assets.first().getByRole('checkbox').check();
  await page.getByRole('button', { name: 'Select all 10' }).click();
  await page.getByRole('button', { name: 'Edit', exact: true }).click();
  await dialog.getByLabel('Priority').selectOption('High');
  await dialog.getByLabel('live').check();
  await dialog.getByRole('button', { name: 'Save' }).click();
  await expect(assets.filter({ hasText: /High.*live/ })).toHaveCount(10);

  await page.getByRole('button', { name: 'Saved searches' }).click();
  await page.getByRole('menuitem', { name: 'Save this search' }).click();
  await dialog.getByLabel('Name').fill('Web servers');
  await dialog.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByText('Search: Web servers')).toBeVisible();
  await expect(assets).toHaveCount(10);
  await expectFitsPhone(page);

  await page.getByRole('link', { name: '198.51.100.8', exact: true }).click();
  await expect(page.getByRole('region', { name: 'Why it is listed' })).toContainText(
    'The scanned address of vps.example.com',
  );
  await expect(rowsOf(page, 'Evidence')).toContainText(['80/tcp http', 'nginx 1.18.0']);
  await page.getByRole('tab', { name: 'History' }).click();
  await expect(rowsOf(page, 'History').first()).toContainText('Added the tag live');
  await page.getByRole('link', { name: 'Look up', exact: true }).click();
  await expect(page.getByRole('link', { name: 'Your asset' })).toBeVisible();

  await page.goto('/inventory/seeds');
  await page.getByRole('button', { name: 'Remove 192.0.2.0/25' }).click();
  await expect(dialog).toContainText('This removes 5 assets');
  await dialog.getByRole('button', { name: 'Remove' }).click();
  await expect(rowsOf(page, 'Seeds')).toHaveCount(1);
  await discoveryEnded(page, admin);
  await openTab(page, 'Changes');
  await page.getByRole('tab', { name: 'Removed' }).click();
  await expect(rowsOf(page, 'Assets removed').filter({ hasText: 'promo.example' })).toContainText(
    'No longer linked to a seed',
  );
});

test('vendors and assets come from files and lists, and bad rows are named', async ({ page }) => {
  const dialog = page.getByRole('dialog');
  await page.goto('/inventory/vendors');
  await page.getByRole('button', { name: 'Import vendors' }).click();
  await dialog
    .getByLabel('CSV or xlsx file')
    .setInputFiles(
      asFile('vendors.csv', 'Vendor,Domains,Tier\nTally,tally.example,1\nAll,co.uk,2\n'),
    );
  await dialog.getByRole('button', { name: 'Import' }).click();
  await expect(dialog).toContainText(/1 vendor added.*row 3: co\.uk is a public suffix/);
  await dialog.getByRole('button', { name: 'Done' }).click();

  await page.getByRole('link', { name: 'Tally', exact: true }).click();
  await page.getByRole('button', { name: 'Add assets' }).click();
  await dialog.getByRole('textbox', { name: 'Assets' }).fill('app.tally.example\n198.51.100.41');
  await dialog.getByRole('button', { name: 'Add' }).click();
  await expect(rowsOf(page, 'Assets')).toHaveCount(3);
  await page.getByLabel('Whose assets').selectOption('Your own assets');
  await expect(page.getByText('No assets yet')).toBeVisible();
});
