import { kevCatalogue } from '#testing/cve-files.ts';
import { mnemonicRecord } from '#testing/stand-ins/replies.ts';
import { FAULTS } from '#testing/stand-ins/web.ts';
import { expectAccessible, expectFitsPhone, rowsOf } from './checks.ts';
import { expect } from './fixtures.ts';
import { chooseContact, knowShop, liveTest as test, setUp, SHOP_ADDRESS } from './live-fixture.ts';

const answersOn = (page) => page.getByRole('region', { name: 'Live sources' });
const sourceOn = (page, name) => page.getByRole('listitem', { name, exact: true });

test('an empty instance answers a lookup from providers, and builds an attack surface from one domain', async ({
  page,
  server,
  internet,
}) => {
  let letMnemonicAnswer;
  const mayAnswer = new Promise((resolve) => (letMnemonicAnswer = resolve));
  const body = { count: 1, data: [mnemonicRecord('shop.example', SHOP_ADDRESS)] };
  knowShop(internet);
  internet.web.serve('/mnemonic/shop.example', () => mayAnswer.then(() => ({ body })));
  internet.web.serve('/crt.sh/', FAULTS[500]);

  await setUp(page, server);
  await chooseContact(page, 'Ask third parties');
  await expectAccessible(page);
  expect(internet.calls()).toBe(0);

  await page.goto('/lookup/shop.example');
  await expect(answersOn(page).getByRole('listitem')).toHaveText([
    'RDAP and WHOIS 1 record',
    'crt.sh Failed',
    'mnemonic Asking…',
  ]);
  await expect(answersOn(page)).toContainText('crt.sh: It answered with HTTP 500.');
  // What a failed or an awaited provider may know is not called empty.
  await expect(page.getByRole('note', { name: 'Empty tabs' })).toContainText('Intelligence');
  await expect(page.getByRole('tab', { name: 'Certificates 0' })).toBeVisible();
  await expect(page.getByRole('tab', { name: 'DNS records 0' })).toBeVisible();
  letMnemonicAnswer();
  await expect(page.getByRole('note', { name: 'Empty tabs' })).toContainText('DNS records');
  await expect(rowsOf(page, 'Resolutions')).toHaveText([new RegExp(`${SHOP_ADDRESS}.*mnemonic`)]);
  await expect(page.getByRole('button', { name: 'Touch' })).toBeDisabled();
  await expectFitsPhone(page);

  await page.goto('/data/live');
  await expect(sourceOn(page, 'crt.sh')).toContainText('Failing');
  knowShop(internet);
  await page.getByRole('button', { name: 'Test crt.sh' }).click();
  await expect(sourceOn(page, 'crt.sh')).toContainText('Working');
  await page.getByRole('switch', { name: 'Use Shodan InternetDB' }).click();
  await page.getByLabel('We may use Shodan InternetDB under its terms').check();
  await page.getByRole('button', { name: 'Switch on' }).click();
  await expect(page.getByRole('switch', { name: 'Use Shodan InternetDB' })).toBeChecked();

  await page.goto('/attack-surface');
  await page.getByRole('link', { name: 'Add a domain' }).click();
  await page.getByRole('dialog').getByLabel('Seeds').fill('shop.example');
  await page.getByRole('dialog').getByRole('button', { name: 'Add' }).click();
  await expect(page.getByRole('dialog')).toBeHidden();
  const findings = async () => (await page.request.get('/pt/v2/attack-surface')).json();
  await expect
    .poll(findings, { timeout: 60_000 })
    .toMatchObject({ priorities: { high: { observationCount: 1 } } });
  await page.goto('/attack-surface');
  await expect(page.getByRole('region', { name: 'High priority' })).toContainText(
    'Databases open to the internet',
  );
  expect(internet.dns.queries.length + internet.site.requests.length).toBe(0);
});

test('an admin touches a target by a deliberate click, adds a feed, and reads what left', async ({
  page,
  server,
  internet,
}) => {
  internet.dns.zone['shop.example'] = { A: ['127.0.0.1'] };
  internet.site.serve('/', { body: '<title>Shop</title>' });
  internet.web.serve('/partner', { body: kevCatalogue(['CVE-2024-0001']) });
  await setUp(page, server);
  await chooseContact(page, 'Touch the target');

  await page.goto('/lookup/shop.example?live=off');
  await expect(answersOn(page)).toContainText('mnemonic Not asked');
  await page.getByRole('button', { name: 'Touch' }).click();
  expect(internet.calls()).toBe(0);
  await page.getByRole('button', { name: 'Touch target' }).click();
  await expect(answersOn(page)).toContainText('TLS certificate 1 record');
  await expect(rowsOf(page, 'Resolutions')).toHaveText([/127\.0\.0\.1.*live-dns/]);
  expect(internet.web.requests).toEqual([]);

  await page.goto('/data/live');
  await page.getByRole('button', { name: 'Add a feed' }).click();
  await page.getByRole('dialog').getByLabel('Name').fill('Partner');
  await page.getByRole('dialog').getByLabel('Address').fill(`${internet.web.url}/partner`);
  await page.getByRole('button', { name: 'Add feed' }).click();
  await expect(sourceOn(page, 'Partner')).toContainText(/Working.*1 read, 1 new.*Next run/);
  await expectAccessible(page);
  await expectFitsPhone(page);

  internet.web.serve('/partner', FAULTS['HTML with 200']);
  await page.getByRole('button', { name: 'Update Partner' }).click();
  await expect(sourceOn(page, 'Partner')).toContainText(
    'a web page instead of data. The earlier data stays.',
  );
  await page.getByRole('link', { name: 'Outbound log' }).click();
  await expect(rowsOf(page, 'Calls').last()).toContainText(
    /shop\.example.*Touched by ada@example\.com/,
  );
  await page.getByRole('link', { name: 'Overview' }).click();
  await expect(page.getByRole('region', { name: 'Sources that need attention' })).toContainText(
    'Partner',
  );
});
