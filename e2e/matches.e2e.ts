import { asks } from '#server/modules/intel/matches/sensor.fixture.ts';
import { expectAccessible, expectFitsPhone, rowsOf } from './checks.ts';
import { expect, test } from './fixtures.ts';

test('a double click dismisses one match, whose alert follows and still leads to it', async ({
  page,
  admin,
}) => {
  const names = ['first.example', 'second.example', 'third.example'];
  await admin.upload(names.join('\n'), { file: 'indicators.txt' });
  await admin.upload(names.map((name) => asks('10.0.0.7', name)).join(''));
  await page.goto('/intel/matches');
  const rows = rowsOf(page, 'Matches');
  await expect(rows).toHaveCount(3);

  // The second click comes once the next row has moved up, as it does with a person's hand.
  await rows.first().getByRole('button', { name: 'Dismiss first.example' }).click();
  await expect(rows).toHaveCount(2);
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await page.getByRole('button', { name: 'Acknowledge third.example' }).click();
  await expect(rows).toHaveText([/second\.example/]);

  const { results } = await admin.call('GET /api/v1/alerts', { state: 'dismissed' });
  await page.goto(`/alerts?alert=${results[0].id}`);
  const dialog = page.getByRole('dialog', { name: '10.0.0.7 looked up first.example' });
  await dialog.getByRole('link', { name: 'Investigate' }).click();
  await expect(page.getByRole('heading', { name: 'first.example' })).toBeVisible();
  await expect(page.getByText('Dismissed', { exact: true })).toBeVisible();
});

test('a match opens on its story, and one click makes it a project', async ({ page, admin }) => {
  await admin.upload(
    asks('10.0.0.9', 'c2.example', '2024-02-10T10:00:00Z') +
      asks('10.0.0.2', 'c2.example', '2024-02-10T11:00:00Z') +
      asks('10.0.0.9', 'stage2.example', '2024-02-10T10:01:00Z') +
      asks('10.0.0.2', 'stage2.example', '2024-02-10T11:01:00Z'),
  );
  await admin.upload('c2[.]example\n', { file: 'iocs.txt' });
  await page.goto('/intel/matches');
  await page.getByRole('link', { name: 'c2.example' }).click();

  await expect(page.getByRole('region', { name: /^Around the first contact/ })).toHaveText([
    /10\.0\.0\.9.*First.*10:00:00.*c2\.example.*Match.*stage2\.example/,
    /10\.0\.0\.2/,
  ]);
  const shared = page.getByRole('region', { name: 'Rare hosts they share' });
  await expect(shared).toContainText(/stage2\.example.*2 of 2 machines/);
  await expectAccessible(page);
  await expectFitsPhone(page);

  await page.getByRole('button', { name: 'Make a project' }).click();
  await expect(page.getByRole('heading', { name: 'Match: c2[.]example' })).toBeVisible();
  await expect(page.getByRole('row', { name: /stage2\.example/ })).toBeVisible();
});
