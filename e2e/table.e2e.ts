import { parse } from 'csv-parse/sync';
import { eveReply } from '#testing/dns-lines.ts';
import { downloaded, rowsOf } from './checks.ts';
import { CROWDED_LOG } from './dns-logs.ts';
import { expect, test } from './fixtures.ts';
import { settled } from './settled.ts';

function exportAs(page, format) {
  return downloaded(page, async () => {
    await page.getByRole('button', { name: 'Export' }).click();
    await page.getByRole('menuitem', { name: `Export as ${format}` }).click();
  });
}

test('order, page and filter survive a reload and Back, and an export holds all that match', async ({
  page,
  admin,
}) => {
  await admin.upload(CROWDED_LOG);
  await page.goto('/lookup/203.0.113.9');
  const rows = rowsOf(page, 'Resolutions');
  await expect(rows).toHaveCount(25);
  await expect(rows.first()).toContainText('www59.example.org');

  const records = parse(await exportAs(page, 'CSV'), { bom: true, columns: true });
  expect(new Set(records.map((record) => record.Name)).size).toBe(60);
  expect(records[0]).toMatchObject({ 'Last seen': '2024-03-01 10:59:00', Source: 'suricata' });

  await page.getByRole('button', { name: 'Name', exact: true }).click();
  await expect(rows.first()).toContainText('odd00.example.org');
  await page.getByLabel('Filter resolutions').fill('www');
  await expect(page.getByText('1–25 of 40 resolutions')).toBeVisible();
  await page.getByRole('button', { name: 'Next page' }).click();
  await expect(rows).toHaveCount(15);

  await page.reload();
  await rows.getByRole('link', { name: 'www38.example.org' }).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('www38.example.org');
  await page.goBack();
  await expect(page.getByText('26–40 of 40 resolutions')).toBeVisible();
  await expect(page.getByLabel('Filter resolutions')).toHaveValue('www');
  expect(JSON.parse(await exportAs(page, 'JSON'))).toHaveLength(40);

  await page.goto('/lookup/203.0.113.9?filter=www&recordType=AAAA&start=2024-03-01');
  await expect(page.getByText('Text: www · Type: AAAA · Seen: Since 2024-03-01')).toBeVisible();
  await page.getByRole('button', { name: 'Clear filters' }).click();
  await expect(page).toHaveURL('/lookup/203.0.113.9');
});

test('free text is exported whole, and no cell opens as a formula', async ({ page, admin }) => {
  const texts = ['v=spf1 "a", b', '=Müller, GmbH'];
  await admin.upload(
    eveReply('2024-02-04T23:30:00Z', ...texts.map((text) => ['example.com', 'TXT', text])),
  );
  await page.goto('/lookup/example.com?tab=dns');
  const records = parse(await exportAs(page, 'CSV'), { bom: true, columns: true });
  expect(records.map((record) => record.Answer).sort()).toEqual([
    "'=Müller, GmbH",
    'v=spf1 "a", b',
  ]);
  expect(records[0]['First seen']).toBe('2024-02-04 23:30:00');
});

test('rows are selected, tagged and opened by keyboard', async ({ page, admin }) => {
  await admin.upload(CROWDED_LOG);
  await page.goto('/lookup/203.0.113.9');
  const rows = rowsOf(page, 'Resolutions');
  await expect(rows).toHaveCount(25);

  await page.keyboard.type('jxjjxk');
  const selection = page.getByRole('region', { name: 'Selection' });
  await expect(selection).toContainText('2 selected');
  const tagButton = selection.getByRole('button', { name: 'Tag', exact: true });
  await tagButton.press('Enter');
  await page.getByRole('dialog', { name: 'Tag 2 values' }).getByRole('textbox').fill('cluster');
  await page.keyboard.press('Enter');
  await expect(page.getByText('Saved', { exact: true })).toBeVisible();
  await page.keyboard.press('Escape');
  await expect(tagButton).toBeFocused();

  await page.getByRole('button', { name: 'Filter by tag' }).press('Enter');
  await page.getByRole('menuitemradio', { name: 'cluster' }).press('Enter');
  await expect(rows).toHaveText([/www59.*cluster/, /odd57.*cluster/]);
  await expect(selection).toBeHidden();

  await expect(page.getByRole('menu')).toBeHidden();
  await settled(page);
  await page.keyboard.type('jj\n');
  await expect(page).toHaveURL('/lookup/odd57.example.org');
});
