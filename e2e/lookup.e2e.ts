import { connects } from '#server/modules/intel/matches/sensor.fixture.ts';
import { cofSpan, eveReply } from '#testing/dns-lines.ts';
import { expectAccessible, expectFitsPhone, rowsOf } from './checks.ts';
import { SHOP_LOG, zeekDnsLog } from './dns-logs.ts';
import { expect, signIn, test } from './fixtures.ts';
import { settled } from './settled.ts';

const TIME = '2024-02-04T23:30:00Z';
const LONGEST_NAME = `${['a', 'b', 'c'].map((letter) => letter.repeat(63)).join('.')}.${'d'.repeat(49)}.example.com`;

test('the charts open on the days with data, count UTC days, and filter the table', async ({
  page,
  admin,
}) => {
  await admin.upload(SHOP_LOG);
  await admin.upload(cofSpan('shop.example.com', '203.0.113.5', '2023-12-01', '2023-12-20'));
  await page.goto('/lookup/shop.example.com');
  const rows = rowsOf(page, 'Resolutions');
  await expect(rows).toHaveCount(3);
  await expectAccessible(page);

  await page.locator('[data-day="2023-12-10"]').hover();
  await expect(page.getByText('2023-12-10: inside a reported span')).toBeVisible();
  await page.locator('[data-day="2024-02-04"]').click();
  await expect(rows).toHaveText([/198\.51\.100\.7/]);
  await expect(page).toHaveURL(/start=2024-02-04&end=2024-02-04/);

  await page.keyboard.press('ArrowUp');
  await page.keyboard.press('Enter');
  await expect(page.getByText('No resolutions match')).toBeVisible();
  await page.getByRole('button', { name: 'Clear filters' }).click();
  await expect(rows).toHaveCount(3);

  await page.getByRole('button', { name: 'Show the period of 192.0.2.10' }).click();
  await expect(rows).toHaveText([/192\.0\.2\.10/]);
  await expect(page.getByRole('tab', { name: 'Resolutions 1' })).toBeVisible();
});

test('blocks, keywords, URLs and international names each find their page', async ({
  page,
  admin,
}) => {
  await admin.upload(
    zeekDnsLog(
      [TIME, 'xn--bcher-kva.example', 'A', '10.1.2.3'],
      [TIME, 'ads.xn--bcher-kva.example', 'A', '0.0.0.0'],
      [TIME, LONGEST_NAME, 'A', '10.1.2.4'],
    ),
  );
  const search = (text) =>
    page
      .getByRole('searchbox')
      .fill(text)
      .then(() => page.keyboard.press('Enter'));

  await page.goto(`/lookup/${encodeURIComponent('Bücher.example.')}`);
  await expect(page).toHaveURL('/lookup/xn--bcher-kva.example');
  await expect(page.getByText('bücher.example', { exact: true })).toBeVisible();
  await expect(rowsOf(page, 'Resolutions')).toHaveText([/10\.1\.2\.3.*Private/]);
  await page.getByRole('tab', { name: 'Subdomains 1' }).click();
  await rowsOf(page, 'Subdomains').getByRole('link').click();
  await expect(rowsOf(page, 'Resolutions')).toHaveText([/0\.0\.0\.0.*Resolver block/]);

  await search('hxxps://ads[.]bücher[.]example/a?b=1');
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(
    'https://ads.xn--bcher-kva.example/a?b=1',
  );
  await search('bcher');
  await expect(rowsOf(page, 'Names')).toHaveCount(2);
  await search('10.1.2.0/33');
  await expect(page.getByText('is not a valid IP address or address block')).toBeVisible();

  await search('10.1.2.0/24');
  await expect(rowsOf(page, 'Resolutions')).toHaveCount(2);
  await expectFitsPhone(page);
  await page.getByRole('link', { name: /^a+…d+\.example\.com$/ }).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(LONGEST_NAME);
  await expectFitsPhone(page);
});

test('markup and hidden characters in a TXT record stay text', async ({ page, admin }) => {
  const markup = '<img src=x onerror=alert(1)><script>alert(2)</script>';
  await admin.upload(eveReply(TIME, ['example.com', 'TXT', `${markup}\u202e`]));
  await page.goto('/lookup/example.com?tab=dns');
  await expect(rowsOf(page, 'DNS records')).toContainText([`${markup}‹U+202E›`]);
  await expect(page.locator('main img, main script')).toHaveCount(0);
});

test('a value is copied defanged, classified and flagged, and a viewer only sees the result', async ({
  page,
  admin,
  addUser,
}) => {
  await admin.upload(SHOP_LOG);
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.goto('/lookup/192.0.2.10');
  const menu = page.getByRole('button', { name: 'Actions for shop.example.com' });

  await menu.click();
  await expectAccessible(page);
  await page.getByRole('menuitem', { name: 'Copy defanged' }).click();
  await expect(page.getByText('Copied defanged')).toBeVisible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe('shop[.]example[.]com');

  await menu.click();
  await page.getByRole('menuitem', { name: 'Malicious', exact: true }).click();
  await expect(rowsOf(page, 'Resolutions')).toContainText(['Malicious']);
  await page.getByRole('button', { name: 'Add flag' }).click();
  await page.getByRole('menuitemcheckbox', { name: 'Sinkhole' }).click();
  await expect(page.getByRole('button', { name: 'Edit flags' })).toBeVisible();

  await signIn(page, await addUser('viewer'));
  await page.reload();
  await expect(page.getByText('Sinkhole', { exact: true })).toBeVisible();
  await expect(rowsOf(page, 'Resolutions')).toContainText(['Malicious']);
  await settled(page);
  await expect(
    page.getByRole('button', { name: /Classify|flag|tag/ }).filter({ hasNotText: /^Tag$/ }),
  ).toHaveCount(0);
});

test('no data, nothing found and a failure each look like what they are', async ({
  page,
  admin,
}) => {
  await page.goto('/lookup/absent.example');
  await expect(page.getByText('There is no data to search yet')).toBeVisible();

  await admin.upload(SHOP_LOG, { source: 'branch office' });
  await page.reload();
  await expect(page.getByRole('tabpanel')).toContainText(/No resolutions found.*branch office/);

  await page.route('**/host-attributes/cookies?*', (route) => route.abort());
  await page.goto('/lookup/shop.example.com');
  const folded = page.getByRole('note', { name: 'Empty tabs' });
  await expect(page.getByRole('tab')).toHaveText([/Resolutions/, /Machines/, 'Cookies']);
  await expect(folded).toContainText(
    /Nothing stored for .*WHOIS.*Checked branch office\..*a scan.* would fill them/,
  );
  await folded.getByRole('link', { name: 'Trackers' }).click();
  await page.reload();
  await expect(page.getByRole('tab', { name: 'Trackers 0', selected: true })).toBeVisible();
  await expect(page.getByRole('tabpanel')).toContainText('No trackers in the stored data');

  // This printer is only ever called, so its contacts lie in the less likely direction.
  await admin.upload(connects('10.0.0.5', '10.0.0.77'), { source: 'branch office' });
  await page.goto('/lookup/10.0.0.77');
  await page.getByRole('tab', { name: 'Machines 1' }).click();
  await expect(rowsOf(page, 'Contacts of')).toHaveText([/10\.0\.0\.5/]);

  await page.route('**/dns/passive?*', (route) => route.abort());
  await page.goto('/lookup/shop.example.com');
  await expect(page.getByRole('alert').first()).toContainText('The server cannot be reached');
  await settled(page);
  await expect(page.getByText('No resolutions')).toBeHidden();
  await page.unrouteAll();
  await page.getByRole('button', { name: 'Retry' }).last().click();
  await expect(rowsOf(page, 'Resolutions')).toHaveCount(2);
});
