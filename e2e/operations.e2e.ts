import { eveReply } from '#testing/dns-lines.ts';
import { expectAccessible, expectFitsLaptop, rowsOf } from './checks.ts';
import { expect, signIn, test } from './fixtures.ts';

const OLD_LOG = eveReply('2020-03-01T10:00:00Z', ['old.example', 'A', '192.0.2.2']);

test('an admin limits how long a source is kept', async ({ page, admin }) => {
  await admin.upload(OLD_LOG, { source: 'branch' });
  await page.goto('/data/sources');
  await page.getByRole('button', { name: 'Actions for branch' }).click();
  await page.getByRole('menuitem', { name: 'Set retention' }).click();
  await page.getByLabel('Days to keep').fill('30');
  await page.getByRole('button', { name: 'Save' }).click();

  await expect(rowsOf(page, 'Sources')).toContainText('Keeps 30 days');
  await expect
    .poll(async () => (await admin.call('GET /api/v1/sources')).results[0].records)
    .toBe(0);
});

test('the operator reads the status and makes a backup', async ({ page, server }) => {
  await signIn(page, server.operator);
  await page.goto('/settings/status');
  const backups = page.getByRole('region', { name: 'Backups' });
  await expect(backups).toContainText('There is no backup yet');
  await backups.getByRole('button', { name: 'Back up now' }).click();
  await expect(backups.getByRole('listitem')).toHaveCount(1);
  await expect(page.getByRole('row', { name: /^Backup Idle/ })).toBeVisible();
  await expectAccessible(page);
  await expectFitsLaptop(page);
});
