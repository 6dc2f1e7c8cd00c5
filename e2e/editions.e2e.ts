import { asFile } from './dns-logs.ts';
import { expect, test } from './fixtures.ts';

test('a bare list is called threats, and named as the next edition of an earlier one', async ({
  page,
  admin,
}) => {
  const file = '2021/03/Heron/domains.txt';
  const { article } = await admin.upload('gone[.]example\nstays[.]example', { file });
  await page.goto('/intel/articles');
  await expect(page.getByRole('row', { name: /Heron/ })).toContainText('March 2021');

  await page.goto('/data');
  await page.getByLabel('Files to import').setInputFiles(asFile('next.txt', 'stays.example\n'));
  await expect(page.getByRole('button', { name: 'Threats' })).toBeVisible();
  await page.getByRole('button', { name: 'Threats' }).click();
  await page.getByRole('button', { name: 'New edition of…' }).click();
  await page.getByRole('combobox', { name: 'Earlier list' }).selectOption(article);
  await page.getByRole('button', { name: 'Use this list' }).click();
  await page.getByRole('button', { name: 'Import', exact: true }).click();
  await page.getByRole('link', { name: /Open the article/ }).click();

  await expect(page.getByRole('heading', { name: 'Heron' })).toBeVisible();
  await expect(page.getByRole('row', { name: /gone\.example/ })).toContainText(/expired/i);
  await expect(page.getByText('Unknown', { exact: true })).toBeVisible();
});
