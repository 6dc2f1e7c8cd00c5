import { expectAccessible, expectFitsPhone, rowsOf } from './checks.ts';
import { CROWDED_LOG, SHOP_LOG, zeekDnsLog } from './dns-logs.ts';
import { expect, test } from './fixtures.ts';
import { settled } from './settled.ts';

const MOVES = zeekDnsLog(
  ['2024-03-02T10:00:00Z', 'shop.example.com', 'A', '203.0.113.9'],
  ['2024-03-03T10:00:00Z', 'shop.example.com', 'A', '127.0.0.1'],
);

test('a graph grows from a lookup by keyboard, and is kept in a project', async ({
  page,
  admin,
}) => {
  await admin.upload(SHOP_LOG);
  await admin.upload(MOVES);
  await admin.upload(CROWDED_LOG);
  await admin.call('POST /pt/v2/actions/classification', {
    query: '192.0.2.10',
    classification: 'malicious',
  });
  const button = (name) => page.getByRole('button', { name });
  const cards = page.locator('.react-flow__node');

  await page.goto('/lookup/shop.example.com');
  await page.getByRole('link', { name: 'Open graph' }).click();
  await button('Addresses 4').press('Enter');
  await expect(cards).toHaveCount(4);
  await expect(page.getByText('Held back: The answer given for blocked names')).toBeVisible();
  await expect(button('192.0.2.10, IP address, Malicious')).toBeVisible();

  await button('203.0.113.9, IP address').press('Enter');
  await button('Names that resolve here 61').press('Enter');
  await expect(page.getByText('The 20 seen last, of 61')).toBeVisible();
  await expect(cards).toHaveCount(4);
  await page.getByLabel('Find a neighbour').fill('odd03');
  await page.keyboard.press('Enter');
  await button('Add odd03.example.org').press('Enter');
  await expect(page.locator('.react-flow__edge')).toHaveCount(4);
  await expectAccessible(page);

  await page.keyboard.press('z');
  await expect(cards).toHaveCount(4);
  await settled(page);
  await page.reload();
  await button('Redo').click();
  await expect(cards).toHaveCount(5);
  await expectFitsPhone(page);

  await button('Save in a project').click();
  await button('Save graph').click();
  await expect(page).toHaveURL(/projects\/.+\/graphs\/\d+/);
  await button('All nodes').click();
  await page.getByRole('menuitem', { name: 'Add to project' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Add to project' }).click();
  await expect(page.getByText('Added 5 artifacts')).toBeVisible();

  await page.goto(`${page.url()}?tab=ties&end=2024-01-31`);
  await expect(rowsOf(page, 'Ties')).toHaveText([/shop.example.com.*resolves to.*192.0.2.10/]);
  await page.getByLabel('Breadcrumb').getByRole('link', { name: 'Graph of shop' }).click();
  await expect(rowsOf(page, 'Graphs')).toHaveCount(1);
  await page.getByRole('link', { name: 'Graph the artifacts' }).click();
  await expect(cards).toHaveCount(5);
});
