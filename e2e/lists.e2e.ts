import { asks } from '#server/modules/intel/matches/sensor.fixture.ts';
import { hoursAgo } from '#server/modules/lists/lists.fixture.ts';
import { expectAccessible, expectFitsPhone } from './checks.ts';
import { expect, test } from './fixtures.ts';

test('a list is rehearsed, saved, released from and blocked on', async ({ page, admin }) => {
  await admin.upload('c2[.]example\ngmail[.]com\n', { file: 'indicators.txt' });
  await admin.upload(
    asks('10.0.0.7', 'c2.example', hoursAgo(2)) + asks('10.0.0.8', 'c2.example', hoursAgo(1)),
  );

  await page.goto('/lists/new');
  await expect(page.getByText('would have stopped 2 requests from 2 machines')).toBeVisible();
  await page.getByRole('textbox', { name: 'Draw on' }).fill('indicators');
  await page.getByRole('button', { name: /^Article/ }).click();
  await page.getByRole('button', { name: /^Remove/ }).click();
  await page.getByRole('textbox', { name: 'Name' }).fill('Resolvers');
  await expectAccessible(page);
  await expectFitsPhone(page);
  await page.getByRole('button', { name: 'Create list' }).click();
  await expect(page.getByText('?format=rpz')).toBeVisible();

  await page.getByRole('tab', { name: 'Held back' }).click();
  await page.getByRole('button', { name: 'Release gmail.com' }).click();
  await page.getByRole('button', { name: 'Release', exact: true }).click();
  await expect(page.getByText('Nothing is held back')).toBeVisible();

  await page.goto('/lookup/lure.example');
  await page.getByRole('button', { name: 'Block' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Block' }).click();
  await expect(page.getByText('Blocked until')).toBeVisible();
  await page.getByRole('link', { name: 'Resolvers' }).click();
  await expect(page.getByRole('row', { name: /lure\.example/ })).toContainText('Blocked by');
});
