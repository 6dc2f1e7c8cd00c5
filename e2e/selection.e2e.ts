import { rowsOf } from './checks.ts';
import { CROWDED_LOG } from './dns-logs.ts';
import { expect, test } from './fixtures.ts';

test('all rows are selected across pages, less any that is unticked, until a filter changes', async ({
  page,
  admin,
}) => {
  await admin.upload(CROWDED_LOG);
  await page.goto('/lookup/203.0.113.9');
  const rows = rowsOf(page, 'Resolutions');
  const selection = page.getByRole('region', { name: 'Selection' });
  await rows.first().getByRole('checkbox').check();
  await selection.getByRole('button', { name: 'Select all 60' }).click();
  await expect(selection).toContainText('60 selected');

  await page.getByRole('button', { name: 'Next page' }).click();
  await expect(rows.first()).not.toContainText('www59');
  await rows.first().getByRole('checkbox').uncheck();
  await expect(selection).toContainText('59 selected');
  await selection.getByRole('button', { name: 'Classify' }).click();
  await page.getByRole('menuitem', { name: 'Suspicious' }).click();
  await expect(page.getByText('Classification saved')).toBeVisible();
  const { suspicious } = await admin.call('GET /pt/v2/account/classifications', {});
  expect(suspicious).toHaveLength(59);

  await page.getByLabel('Filter resolutions').fill('www');
  await expect(selection).toBeHidden();
});
