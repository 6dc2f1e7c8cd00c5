import { expectAccessible, rowsOf } from './checks.ts';
import { asFile } from './dns-logs.ts';
import { expect, test } from './fixtures.ts';

const exportOf = (day) =>
  `Receive Time,Source address,Destination address,Dienst,Action
2024/07/${day} 12:00:00,10.0.0.5,203.0.113.9,443,allow
2024/07/${day} 12:00:07,10.0.0.6,198.51.100.20,22,deny\n`;

test('a firewall’s export is mapped once, with a preview, and its source remembers', async ({
  page,
}) => {
  await page.goto('/data');
  const chosen = page.getByRole('list', { name: 'Chosen files' });
  await page.getByLabel('Files to import').setInputFiles(asFile('monday.csv', exportOf('01')));
  await chosen.getByLabel('Source').fill('firewall');
  await chosen.getByRole('button', { name: 'Map the columns' }).click();

  const dialog = page.getByRole('dialog');
  const preview = dialog.getByRole('region', { name: 'Preview' });
  await expect(preview).toContainText('UTC was assumed');
  await dialog.getByLabel('Server port').selectOption('Dienst');
  await dialog.getByLabel('Time zone').fill('Europe/Berlin');
  await expect(preview).toContainText(/2024-07-01 10:00:07.*10\.0\.0\.6.*port 22.*Blocked/);
  await expectAccessible(page);
  await dialog.getByRole('button', { name: 'Use these columns' }).click();
  await chosen.getByRole('button', { name: 'Import', exact: true }).click();
  await expect(chosen).toContainText('read as Europe/Berlin');

  await page.getByLabel('Files to import').setInputFiles(asFile('tuesday.csv', exportOf('02')));
  await expect(chosen.getByLabel('Source')).toHaveValue('firewall');
  await chosen.getByRole('button', { name: 'Import', exact: true }).click();
  await expect(rowsOf(page, 'Imports')).toHaveText([/tuesday.*firewall/, /monday.*firewall/]);
});
