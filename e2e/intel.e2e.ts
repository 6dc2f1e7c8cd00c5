import { pages } from '#contract/pages.ts';
import {
  daysAgo,
  galaxy,
  mispEvent,
  uuid,
  warningList,
} from '#server/importers/intel/intel.fixture.ts';
import { asks, connects } from '#server/modules/intel/matches/sensor.fixture.ts';
import { downloaded, expectAccessible, expectFitsPhone, rowsOf } from './checks.ts';
import { asFile } from './dns-logs.ts';
import { expect, test } from './fixtures.ts';

const LOG = asks('10.0.0.7', 'c2.heron.example') + connects('10.0.0.8', '192.0.2.80');
const HOSTILE =
  '<img src="https://evil.example/a.png"> ![x](https://evil.example/b.png) [run](javascript:alert(1))';
const REPORT = mispEvent(
  1,
  [
    ['domain', 'heron.example', { comment: 'Command server' }],
    ['domain', 'unseen.example'],
    ['ip-dst', '192.0.2.80'],
    ['md5', 'ab'.repeat(16)],
    ['comment', HOSTILE, { category: 'External analysis' }],
  ],
  {
    info: 'Heron returns',
    Tag: [{ name: 'tlp:amber' }, { name: 'misp-galaxy:threat-actor="Grey Heron"' }],
  },
);
const ACTORS = galaxy('threat-actor', [
  { uuid: uuid(2), value: 'Grey Heron', meta: { synonyms: ['Ashen Wader'] } },
]);
const CDN = warningList('CDN ranges', 'cidr', ['192.0.2.64/26']);

async function importFile(page, name, content) {
  await page.goto('/data');
  await page.getByLabel('Files to import').setInputFiles(asFile(name, content));
  await page.getByRole('button', { name: 'Import', exact: true }).click();
}

test('context shows with its sentence, and an analyst changes roles', async ({ page, admin }) => {
  const text =
    '= Heron\n\n* c2[.]example\n* cdn[.]example\n\n== Victims\nIt hit bank[.]example first.';
  const { article } = await admin.upload(text, { file: 'heron.adoc' });
  await page.goto(pages.article(article));
  const indicators = page.getByRole('region', { name: 'Indicators', exact: true }).first();
  const context = page.getByRole('region', { name: 'Context', exact: true }).first();

  await indicators.getByRole('row', { name: 'cdn.example' }).getByRole('checkbox').check();
  await page.getByRole('button', { name: 'Mark as context' }).click();
  await expect(context.getByRole('row', { name: 'cdn.example' })).toContainText(
    'Set by an analyst',
  );
  await expect(indicators).not.toContainText('cdn.example');
  await expectAccessible(page);

  await page.goto(pages.lookup('bank.example', 'intel'));
  const mention = page.getByRole('row', { name: 'Heron' });
  await expect(mention).toContainText(/Victim or target.*Victims.*It hit bank\[\.\]example first/);
  await mention.getByRole('button', { name: 'Mark as indicator' }).click();
  await expect(mention.getByRole('button', { name: 'Mark as context' })).toBeVisible();
});

test('a report that comes after the log says at once what was seen, and gives a list to block', async ({
  page,
  admin,
}) => {
  await admin.call('PUT /api/v1/intel/ageing', { periods: { domain: 0 } });
  for (const file of [LOG, CDN]) await admin.upload(file);
  await importFile(page, 'heron.json', REPORT);
  await page
    .getByRole('link', { name: 'Open the article: 2 of 4 seen here, 1 not checked' })
    .click();

  const seen = page.getByRole('region', { name: 'Seen here' });
  await expect(seen).toContainText(
    /suricata \(2024-02-10\).*1 could not be checked.*10\.0\.0\.7.*10\.0\.0\.8/,
  );
  await expect(rowsOf(page, 'Indicators')).toHaveText([
    /heron\.example.*1 machine.*2024-02-10.*Command server/,
    /192\.0\.2\.80.*Warning list.*1 machine/,
    /unseen\.example/,
    /MD5.*Not checked/,
  ]);
  await expect(page.getByText('<img src=')).toBeVisible();
  await expect(page.locator('main img, main a[href^="javascript"]')).toHaveCount(0);
  await expectAccessible(page);
  await expectFitsPhone(page);

  await page.getByRole('button', { name: 'Export article' }).click();
  const blocklist = await downloaded(page, () =>
    page.getByRole('menuitem', { name: 'Blocklist' }).click(),
  );
  expect(blocklist).toBe('# TLP:AMBER\nheron.example\nunseen.example\n');

  await page.getByRole('button', { name: 'Look up all' }).click();
  await expect(page.getByRole('row', { name: /heron\.example.*85.*Malicious/ })).toBeVisible();
});

test('a log that comes after the report raises matches, which are decided by keyboard', async ({
  page,
  admin,
}) => {
  for (const file of [REPORT, CDN]) await admin.upload(file);
  await page.goto(`/intel/articles/${uuid(1)}`);
  await expect(page.getByRole('region', { name: 'Seen here' })).toContainText('Not checked');

  await importFile(page, 'eve.json', LOG);
  await page.getByRole('link', { name: /^Matches\s*2/ }).click();
  await expect(rowsOf(page, 'Matches')).toHaveText([
    /heron\.example.*Subdomain: c2\.heron\.example.*High.*10\.0\.0\.7.*Heron returns/,
    /192\.0\.2\.80.*On the warning list “CDN ranges”.*Low.*10\.0\.0\.8/,
  ]);
  await expectAccessible(page);

  await page.getByRole('button', { name: 'Dismiss 192.0.2.80' }).press('Enter');
  await expect(rowsOf(page, 'Matches')).toHaveCount(1);
  await page.getByRole('button', { name: 'Acknowledge heron.example' }).press('Enter');
  await expect(page.getByText('No new matches')).toBeVisible();
  await page.getByRole('tab', { name: 'All' }).click();
  await expect(rowsOf(page, 'Matches')).toHaveText([/Acknowledged/, /Dismissed/]);
});

test('an alias leads to a profile, and its indicator to a verdict for a ticket', async ({
  page,
  admin,
  context,
}) => {
  for (const file of [LOG, REPORT, ACTORS]) await admin.upload(file);
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.goto('/intel/profiles?filter=ashen');
  await rowsOf(page, 'Profiles').getByRole('link', { name: 'Grey Heron' }).click();
  await expect(page.getByRole('heading', { name: '2 of 4 seen here' })).toBeVisible();
  await expect(rowsOf(page, 'Indicators')).toHaveCount(4);
  await expectAccessible(page);
  await expectFitsPhone(page);

  await page.getByRole('link', { name: 'heron.example', exact: true }).click();
  const reputation = page.getByRole('region', { name: 'Reputation' });
  await expect(reputation).toContainText('Reported in February 2024; no longer counted');

  await page.goto('/settings/ageing');
  await page.getByRole('button', { name: 'Change the periods of misp' }).click();
  await page.getByLabel('Domains and e-mail').fill('0');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByRole('row', { name: /misp.*60 days.*Never.*365 days/ })).toBeVisible();
  await page.goto('/lookup/heron.example');
  await expect(reputation).toContainText(/85.*Malicious.*\+75.*Heron returns.*\+10.*Grey Heron/);
  await reputation.getByRole('button', { name: 'Copy summary' }).click();
  await expect
    .poll(() => page.evaluate(() => navigator.clipboard.readText()))
    .toMatch(/^TLP:AMBER\nheron\[\.\]example: MALICIOUS.*\n.*\(Example CERT, 2024-02-04\)/);

  await reputation.getByRole('link', { name: /Seen here/ }).click();
  await expect(rowsOf(page, 'Contacts')).toHaveText([/10\.0\.0\.7.*DNS query.*c2\.heron\.example/]);
});

test('an analyst decides a reported subdomain of a popular site', async ({ page, admin }) => {
  const value = 'made-up.wikipedia.org';
  await admin.upload(mispEvent(3, [['domain', value]], { date: daysAgo(1) }));
  await page.goto('/intel/review');
  await expect(page.getByRole('link', { name: value })).toBeVisible();
  await expectAccessible(page);
  await page.getByRole('button', { name: `Classify ${value} as malicious` }).click();
  await expect(page.getByText('Nothing to review')).toBeVisible();

  await page.goto(`/lookup/${value}`);
  await expect(page.getByText(/^Malicious: \S+ classified it on/)).toBeVisible();
});

test('a reputation that could not be loaded never looks clean', async ({ page }) => {
  await page.route('**/pt/v2/reputation?*', (route) => route.fulfill({ body: 'cut of' }));
  await page.goto('/lookup/heron.example');
  await expect(page.getByRole('alert')).toContainText('Its reputation could not be loaded');
  await expect(page.getByText('No intelligence names it')).toHaveCount(0);
});

test('an analyst pastes a report, reviews what is found, and keeps the review when editing', async ({
  page,
  admin,
}) => {
  await admin.upload(LOG);
  await page.goto('/intel/articles/new');
  await page.getByLabel('Title').fill('From the mailing list');
  await page
    .getByLabel('Report')
    .fill(
      'It calls heron[.]example and decoy[.]example; read more at https://vendor.example/post today.',
    );
  await expect(
    page.getByRole('checkbox', { name: 'https://vendor.example/post' }),
  ).not.toBeChecked();
  await page.getByRole('checkbox', { name: 'decoy.example' }).uncheck();
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Save article' }).click();
  await expect(page.getByRole('heading', { name: '1 of 1 seen here' })).toBeVisible();

  await page.getByRole('link', { name: 'Edit', exact: true }).click();
  await expect(page.getByText('1 of 3 kept')).toBeVisible();
  expect((await admin.call('GET /api/v1/sources')).results).toContainEqual(
    expect.objectContaining({ name: 'team', records: 2 }),
  );
});
