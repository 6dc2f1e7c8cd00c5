import { rowsOf } from './checks.ts';
import { SHOP_LOG } from './dns-logs.ts';
import { expect, test } from './fixtures.ts';
import { settled } from './settled.ts';

const loseServer = (page) => page.route('**/*', (route) => route.abort());
const retryIn = (scope) => scope.getByRole('button', { name: 'Retry' });

test('a form keeps its input while the server is away, and saves once it is back', async ({
  page,
}) => {
  await page.goto('/projects');
  await page.getByRole('button', { name: 'New project' }).click();
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Name').fill('Heron');
  await settled(page);

  await loseServer(page);
  await dialog.getByRole('button', { name: 'Create project' }).click();
  await expect(dialog.getByRole('alert')).toContainText('The server cannot be reached');
  await page.unrouteAll();
  await dialog.getByRole('button', { name: 'Create project' }).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Heron');
});

test('one Retry brings back all that failed while the server was away', async ({ page, admin }) => {
  await admin.upload(SHOP_LOG);
  await page.goto('/lookup/shop.example.com');
  await settled(page);

  await loseServer(page);
  await rowsOf(page, 'Resolutions').getByRole('link', { name: '198.51.100.7' }).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('198.51.100.7');
  await settled(page);
  expect(await retryIn(page).count()).toBeGreaterThan(1);

  await page.unrouteAll();
  await retryIn(page).first().click();
  await expect(rowsOf(page, 'Resolutions')).toHaveCount(2);
  await expect(page.getByRole('alert')).toHaveCount(0);
});

test.describe(() => {
  test.use({ expectedError: /could not be reached, or Spoor was updated/ });

  test('a page whose code cannot be fetched reloads only once the server is back', async ({
    page,
  }) => {
    await page.goto('/');
    await settled(page);
    await loseServer(page);
    await page.getByRole('link', { name: 'Profiles' }).click();
    await retryIn(page).click();
    await expect(page.getByText('The server still cannot be reached')).toBeVisible();

    await page.unrouteAll();
    await retryIn(page).click();
    await expect(page.getByRole('heading', { level: 1 })).toHaveText('Profiles');
  });
});

test.describe(() => {
  test.use({ expectedError: /^TypeError/ });

  test('a part that throws leaves the rest working, and is retried without a reload', async ({
    page,
  }) => {
    await page.route('**/pt/v2/reputation?*', (route) => route.fulfill({ json: {} }));
    await page.goto('/lookup/example.com');
    await expect(page.getByRole('alert')).toContainText('a fault of its own');
    await page.getByRole('searchbox').fill('half typed');

    await page.unrouteAll();
    await retryIn(page).click();
    await expect(page.getByRole('region', { name: 'Reputation' })).toBeVisible();
    await expect(page.getByRole('searchbox')).toHaveValue('half typed');
  });
});
