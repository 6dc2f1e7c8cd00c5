import { asks } from '#server/modules/intel/matches/sensor.fixture.ts';
import { answers } from '#testing/inventory.ts';
import { expectAccessible, expectFitsPhone, rowsOf } from './checks.ts';
import { expect, test } from './fixtures.ts';
import { settled } from './settled.ts';

const [LURE, SWAPPED, TYPO] = [
  'quillstone-login.example',
  'quillst0ne.example',
  'quilstone.example',
];

test('look-alikes are found in history, marked by keyboard, and reported', async ({
  page,
  admin,
}) => {
  const now = new Date().toISOString();
  await admin.upload(
    asks('10.0.0.5', LURE, now) +
      answers(
        [
          [SWAPPED, 'A', '198.51.100.7'],
          [TYPO, 'TXT', 'parked'],
        ],
        now,
      ),
  );
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.goto('/look-alikes');
  await expect(page.getByText('No domain is watched yet')).toBeVisible();
  await page.getByRole('button', { name: 'Watch a domain' }).first().click();
  await page.getByRole('dialog').getByLabel('Domain').fill('quillstone.example');
  await page.keyboard.press('Enter');

  const rows = rowsOf(page, 'Look-alikes');
  await expect(rows).toHaveText([
    /login.*Reached by your machines/,
    /st0ne.*Resolves/,
    /quilstone/,
  ]);
  await expect(rows.nth(1).locator('mark')).toHaveText('0');
  await expectAccessible(page);
  await expectFitsPhone(page);

  await page.getByRole('button', { name: SWAPPED, exact: true }).click();
  await page.getByRole('button', { name: 'Copy abuse report' }).click();
  await expect(page.getByText('Copied the abuse report')).toBeVisible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain(
    'quillst0ne[.]example imitates',
  );
  await page.keyboard.press('Escape');
  await settled(page);

  await rows.first().focus();
  await page.keyboard.press('h');
  await expect(rows).toHaveText([/st0ne/, /quilstone/]);
  for (const key of ['x', 'j', 'x', 'a']) await page.keyboard.press(key);
  await expect(page.getByText('Nothing to review')).toBeVisible();
  await expect(page.getByText('Hostile names are classified')).toBeHidden();
  await page.keyboard.press('u');
  await expect(rows).toHaveCount(2);
  await expect(page.getByText('Hostile names are classified')).toBeVisible();
  await page.getByRole('tab', { name: 'Hostile 1' }).click();
  await expect(rows).toHaveText([/login/]);
});
