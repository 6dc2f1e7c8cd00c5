import { demoTest, expect, test } from './fixtures.ts';
import { settled } from './settled.ts';

test('signing out and in again leads back to the page that was asked for', async ({
  page,
  admin,
}) => {
  await page.goto('/');
  await page.getByRole('button', { name: 'Account menu' }).click();
  await page.getByRole('menuitem', { name: 'Sign out' }).click();
  await expect(page).toHaveURL('/sign-in');

  await page.goto('/lookup/example.com?tab=subdomains');
  await page.getByLabel('E-mail').fill(admin.email);
  await page.getByLabel('Password').fill('not the password');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('alert')).toContainText(/password/i);
  await expect(page.getByLabel('E-mail')).toHaveValue(admin.email);

  await page.getByLabel('Password').fill(admin.password);
  await page.keyboard.press('Enter');
  await expect(page).toHaveURL('/lookup/example.com?tab=subdomains');

  for (const next of ['//elsewhere.example', '/%09/elsewhere.example']) {
    await page.goto(`/sign-in?next=${next}`);
    await expect(page).toHaveURL('/');
  }
});

test('an expired sign-in is renewed over the page, which keeps what was typed', async ({
  page,
  admin,
}) => {
  await page.goto('/lookup/example.com');
  await page.getByRole('button', { name: 'Add tag' }).click();
  await page.getByRole('textbox', { name: 'Tag' }).fill('half done');
  await settled(page);
  await page.context().clearCookies();
  await page.keyboard.press('Enter');

  const dialog = page.getByRole('dialog', { name: 'Your sign-in has expired' });
  await dialog.getByLabel('Password').fill(admin.password);
  await page.keyboard.press('Enter');
  await expect(dialog).toBeHidden();
  await expect(page.getByRole('textbox', { name: 'Tag' })).toHaveValue('half done');
});

demoTest(
  'the demo signs in with one click, says that it is one, and offers lookups',
  async ({ page }) => {
    await page.context().clearCookies();
    await page.goto('/');
    await page.getByRole('button', { name: 'Sign in' }).click();
    await expect(page.getByText('Demo data.')).toBeVisible();
    await page.getByRole('region', { name: 'Try a lookup' }).getByRole('link').first().click();
    await expect(page.getByRole('link', { name: '203.0.113.142' }).first()).toBeVisible();
  },
);
