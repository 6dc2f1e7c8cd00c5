import { rowsOf } from './checks.ts';
import { expect, test } from './fixtures.ts';

test('the search box keeps a URL as it is, and sees a value through punctuation', async ({
  page,
}) => {
  await page.goto('/search?query=192.0.2.7');
  const title = page.getByRole('heading', { level: 1 });
  await page.getByRole('link', { name: 'Look up 192.0.2.7' }).click();
  await expect(title).toHaveText('192.0.2.7');

  const url = "https://a.example/it's%2Fhere?to=%2Fb%25";
  for (const [typed, shown] of [
    ['ise.example.org,', 'ise.example.org'],
    ['a.example, b.example', 'Bulk lookup'],
    [url, url],
  ]) {
    await page.getByRole('searchbox', { name: 'Search', exact: true }).fill(typed);
    await page.keyboard.press('Enter');
    await expect(title).toHaveText(shown);
  }
  await page.reload();
  await expect(title).toHaveText(url);
});

test('bulk lookup keeps the pasted text', async ({ page }) => {
  const text = 'It calls •b.example, then a.example/gate.php?a=1';
  await page.goto('/bulk');
  const box = page.getByLabel('Text to search for values');
  await box.fill(text);
  await expect(page.getByText('2 values in the text')).toBeVisible();
  await page.getByRole('button', { name: 'Look up', exact: true }).click();
  await page.getByRole('button', { name: 'Value', exact: true }).click();
  await expect(page).toHaveURL(/sort=value/);
  await page.reload();
  await expect(rowsOf(page, 'Values')).toHaveText([/b\.example/, /gate\.php\?a=1/]);
  await expect(box).toHaveValue(text);
});

test('a report pasted into a project leaves its references out, unless they are ticked', async ({
  page,
  admin,
}) => {
  const { guid } = await admin.call('PUT /pt/v2/project', { name: 'Heron' });
  await admin.call('PUT /pt/v2/artifact', { project: guid, query: 'held.example' });
  await page.goto(`/projects/${guid}`);
  await page.getByRole('button', { name: 'Add artifacts' }).click();
  const dialog = page.getByRole('dialog');
  await dialog
    .getByLabel('Values')
    .fill(
      'It calls bad[.]example and held[.]example.\nSee https://vendor.example/a and https://paste.example/b',
    );
  await dialog.getByRole('checkbox', { name: 'https://paste.example/b' }).check();
  await dialog.getByRole('button', { name: 'Add artifacts' }).click();
  await expect(page.getByText('Added 2 artifacts; the project already held 1')).toBeVisible();
  const { artifacts } = await admin.call('GET /pt/v2/artifact', { project: guid });
  expect(artifacts.map(({ query }) => query).sort()).toEqual([
    'bad.example',
    'held.example',
    'https://paste.example/b',
  ]);
});
