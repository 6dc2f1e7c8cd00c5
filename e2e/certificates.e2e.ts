import { tlsxLine, whoisReply } from '#testing/certificate-lines.ts';
import { expectAccessible, expectFitsPhone, rowsOf } from './checks.ts';
import { expect, test } from './fixtures.ts';

const MARKUP = 'Heron <img src=x onerror=alert(1)> Ltd';
const HOLDER = {
  Registrar: 'Quickname',
  'Creation Date': '2020-05-01',
  'Registrant Organization': MARKUP,
  'Registrant Email': 'domains@heron.example',
  'Admin Email': 'domains@heron.example',
  'Name Server': 'ns1.heron.example',
};

const scanned = (host, ip, byte) =>
  tlsxLine({
    host,
    ip,
    subject_cn: host,
    subject_org: [MARKUP],
    subject_an: [host, `mail.${host}`],
    fingerprint_hash: { sha1: byte.repeat(20), sha256: byte.repeat(32) },
  });

test.beforeEach(async ({ admin }) => {
  const hidden = { ...HOLDER, 'Registrant Email': 'REDACTED', 'Admin Email': 'REDACTED' };
  await admin.upload(whoisReply('other.example', HOLDER));
  await admin.upload(whoisReply('lure.example', HOLDER, '2024-04-01T00:00:00Z'));
  await admin.upload(whoisReply('lure.example', hidden, '2024-06-01T00:00:00Z'));
  await admin.upload(
    scanned('lure.example', '192.0.2.1', 'a1') + scanned('other.example', '192.0.2.2', 'b2'),
  );
});

test('an address that a holder hid later leads to their other domain', async ({ page }) => {
  await page.goto('/lookup/lure.example?tab=whois');
  await expect(page.getByRole('region', { name: 'Contacts' })).toContainText(MARKUP);
  await expect(page.getByRole('region', { name: 'Contacts' })).toContainText('1 other');
  await expect(rowsOf(page, 'Differences')).toHaveText([/^E-mail Registrant, Admin.*Not given$/]);
  await page.getByText('Version 1 from whois').click();
  await expect(page.getByText('Admin Email: domains@heron.example')).toBeVisible();
  await expectAccessible(page);
  await expectFitsPhone(page);

  await rowsOf(page, 'Differences').first().getByRole('link').press('Enter');
  await expect(rowsOf(page, 'Registrations with')).toHaveText([
    /lure\.example.*Past/,
    /other\.example/,
  ]);
});

test("the header's registration is the one in force during the time range", async ({
  page,
  admin,
}) => {
  const moved = { ...HOLDER, Registrar: 'Slowname' };
  await admin.upload(whoisReply('lure.example', moved, '2024-08-01T00:00:00Z'));
  await page.goto('/lookup/lure.example');
  await expect(page.getByText('Slowname')).toBeVisible();
  await page.goto('/lookup/lure.example?start=2024-04-01&end=2024-05-01');
  await expect(page.getByText('Quickname')).toBeVisible();
  await expect(page.getByText('Slowname')).toBeHidden();
});

test("a certificate's organization leads to another certificate and its server", async ({
  page,
}) => {
  await page.goto('/lookup/192.0.2.1?tab=certificates');
  await page.getByRole('link', { name: 'lure.example' }).click();
  await expect(page.getByRole('region', { name: 'Names' })).toContainText('mail.lure.example');
  await expectAccessible(page);
  await expectFitsPhone(page);

  await page.getByRole('link', { name: MARKUP }).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(MARKUP);
  await page.getByRole('link', { name: 'other.example' }).click();
  await expect(page.getByRole('link', { name: '192.0.2.2' })).toBeVisible();

  await page.goto(`/lookup/${'b2'.repeat(20)}`);
  await expect(page.getByRole('region', { name: 'Subject' })).toContainText('other.example');
});

test('search looks everywhere for a keyword, or in one field for a whole value', async ({
  page,
}) => {
  await page.goto('/search');
  const text = page.getByLabel('What to search for');
  await text.fill('other');
  await text.press('Enter');
  await expect(page.getByRole('tab')).toHaveText([/Names\s+2/, /WHOIS\s+1/, /Certificates\s+1/]);

  await page.getByLabel('Where to search').selectOption('WHOIS: name server');
  await text.press('Enter');
  await expect(page.getByText('No stored registration has this')).toBeVisible();
  await text.fill('NS1.heron[.]example');
  await text.press('Enter');
  await expect(rowsOf(page, 'Registrations with')).toHaveCount(2);

  await page.reload();
  await expect(rowsOf(page, 'Registrations with')).toHaveCount(2);
  await expectAccessible(page);
});
