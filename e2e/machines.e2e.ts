import { leases } from '#server/modules/intel/machines/machines.fixture.ts';
import { asks } from '#server/modules/intel/matches/sensor.fixture.ts';
import { expectAccessible, expectFitsPhone, rowsOf } from './checks.ts';
import { expect, test } from './fixtures.ts';

test('an internal address leads to its machine, which is labelled, zoomed and unfolded', async ({
  page,
  admin,
}) => {
  const beacons = [10, 11, 12, 13, 14, 15].map((hour) =>
    asks('10.0.0.7', 'c2.example', `2024-02-10T${hour}:00:00Z`),
  );
  await admin.upload('c2[.]example', { file: 'indicators.txt' });
  await admin.upload(leases('10.0.0.7', '00:00:5e:00:53:01', 'laptop') + beacons.join(''));

  await page.goto('/lookup/10.0.0.7');
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('laptop');
  await expect(page.getByRole('region', { name: 'Matches' })).toContainText('c2.example');
  await expectAccessible(page);
  await expectFitsPhone(page);

  await page.getByRole('button', { name: 'Edit label and owner' }).click();
  await page.getByRole('textbox', { name: 'Label' }).fill('Till 3');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Till 3');

  await page.getByRole('link', { name: '6 times until 15:00, every hour' }).click();
  await expect(rowsOf(page, 'Events')).toHaveCount(6);

  const plot = page.getByRole('region', { name: 'Activity' }).locator('.recharts-wrapper');
  await expect(page.getByRole('region', { name: 'Activity' })).toContainText('6 events');
  const { width } = await plot.boundingBox();
  await plot.hover({ position: { x: width * 0.3, y: 80 } });
  await expect(plot.locator('.recharts-tooltip-wrapper')).toBeVisible();
  await page.mouse.down();
  await plot.hover({ position: { x: width * 0.7, y: 80 } });
  await expect(plot.locator('.recharts-reference-area')).toBeVisible();
  await page.mouse.up();
  await expect(rowsOf(page, 'Events')).toHaveCount(2);

  await page.goto('/new-here');
  await page.getByRole('link', { name: 'Show their last week' }).click();
  await expect(page.getByText('History is too short')).toBeVisible();
  await expect(rowsOf(page, 'New domains')).toHaveText([/c2\.example.*Till 3/]);
});
