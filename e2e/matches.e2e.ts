import { asks } from '#server/modules/intel/matches/sensor.fixture.ts';
import { rowsOf } from './checks.ts';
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
  await expect(rows).toHaveText([/first\.example.*Dismissed/]);
});
