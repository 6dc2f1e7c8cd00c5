import { randomUUID } from 'node:crypto';
import { accountOf } from './accounts.ts';
import { expectAccessible, expectFitsPhone, rowsOf } from './checks.ts';
import { expect, signIn, test } from './fixtures.ts';
import { settled } from './settled.ts';

const button = (scope, name) => scope.getByRole('button', { name, exact: true });

async function choose(page, row, item, role = 'menuitem') {
  await button(page, `Actions for ${row}`).click();
  await page.getByRole(role, { name: item }).click();
}

test('an admin manages brands and tags, and a refused form keeps its input', async ({ page }) => {
  const dialog = page.getByRole('dialog');
  await page.goto('/settings/brands');
  await button(page, 'Add brands').click();
  await dialog.getByLabel('Names').fill('Swift\nRapid\nswift');
  await button(dialog, 'Add brands').click();
  await expect(dialog.getByRole('alert')).toContainText('"swift" would exist twice');
  await expect(dialog.getByLabel('Names')).toHaveValue('Swift\nRapid\nswift');
  await dialog.getByLabel('Names').fill('Swift\nRapid');
  await button(dialog, 'Add brands').click();
  await choose(page, 'Rapid', 'Delete');
  await expect(dialog).toContainText('No asset or alert carries it.');
  await button(dialog, 'Delete brand').click();
  await expect(rowsOf(page, 'Brands')).toHaveText([/Swift/]);

  await page.getByRole('link', { name: 'Tags', exact: true }).click();
  await button(page, 'Add tags').click();
  await dialog.getByLabel('Names').fill('prod');
  await button(dialog, 'Add tags').click();
  await choose(page, 'prod', 'Rename or recolour');
  await dialog.getByLabel('Name').fill('production');
  await dialog.getByRole('radio', { name: 'Dark gray' }).check();
  await expectAccessible(page);
  await button(dialog, 'Save').click();
  await expect(rowsOf(page, 'Tags')).toHaveText([/production.*Dark gray/]);
});

test('an admin invites a member, who joins and is then demoted and deactivated', async ({
  page,
  admin,
}) => {
  const dialog = page.getByRole('dialog');
  const email = `new-${randomUUID().slice(0, 8)}@acme.example`;
  await page.goto('/settings/members');
  await button(page, 'Invite member').click();
  await dialog.getByLabel('E-mail').fill(email);
  await button(dialog, 'Create link').click();
  const link = await dialog.getByText('/join#').textContent();

  await page.context().clearCookies();
  await page.goto(link);
  await page.getByLabel('Password').fill('a long enough password');
  await button(page, 'Create account').click();
  await expect(page.getByRole('heading', { name: 'Overview' })).toBeVisible();

  await signIn(page, admin);
  await page.goto('/settings/members');
  await choose(page, email, 'Viewer', 'menuitemradio');
  await expect(rowsOf(page, 'Members').last()).toContainText('Viewer');
  await choose(page, email, 'Deactivate');
  await button(dialog, 'Deactivate').click();
  await expect(rowsOf(page, 'Members').last()).toHaveText(/Deactivated.*Viewer/);
  await choose(page, admin.email, 'Deactivate');
  await button(dialog, 'Deactivate').click();
  await expect(dialog.getByRole('alert')).toContainText('is the last admin');

  await page.goto('/settings/audit');
  await expect(rowsOf(page, 'Audit log').first()).toContainText('member.deactivate');
});

test('a demoted admin’s open tab loses the admin’s buttons', async ({ page, admin, addUser }) => {
  const second = await addUser('admin');
  await signIn(page, second);
  await page.goto('/settings/members');
  const invite = button(page, 'Invite member');
  await expect(invite).toBeEnabled();
  await settled(page);

  const { results } = await admin.call('GET /api/v1/members');
  const { id } = results.find(({ email }) => email === second.email);
  await admin.call('POST /api/v1/members/:id', { id, role: 'viewer' });
  await page.evaluate(() =>
    document.dispatchEvent(new Event('visibilitychange', { bubbles: true })),
  );
  await expect(invite).toBeDisabled();
});

test('a viewer is told that the audit log is for admins', async ({ page, addUser }) => {
  await signIn(page, await addUser('viewer'));
  await page.goto('/settings/audit');
  await expect(page.getByText('You may not see this page')).toBeVisible();
});

test('a quota fills up on its chart until the API answers 429', async ({ page, admin, server }) => {
  const dialog = page.getByRole('dialog');
  const { organization } = await admin.call('GET /pt/v2/account');
  await signIn(page, server.operator);
  await page.goto(`/settings/tenants?filter=${organization}`);
  await choose(page, organization, 'Edit name and limits');
  await dialog.getByRole('group', { name: 'each member' }).getByLabel('API lookups').fill('2');
  await button(dialog, 'Save').click();
  await expect(dialog).toBeHidden();

  await signIn(page, admin);
  await page.goto('/settings/api-keys');
  await button(page, 'New key').click();
  await expect(dialog.getByLabel('Name')).toBeFocused();
  await page.keyboard.type('Script\n');
  const key = await dialog.getByText(/^[\da-f]{64}$/).textContent();
  const script = accountOf(server.url, { ...admin, key });
  const lookUp = () => script.request('GET /pt/v2/dns/passive', { query: 'a.example' });

  await page.goto('/lookup/a.example');
  await page.getByRole('link', { name: 'Subdomains' }).click();
  await settled(page);
  await lookUp();
  await page.goto('/settings/quotas');
  const chart = page.getByRole('region', { name: 'Your use' });
  const bar = chart.getByRole('progressbar', { name: 'API lookups' });
  await expect(chart).toContainText('Dashboard lookups1 of');
  await expect(bar).toHaveAttribute('aria-valuenow', '50');

  expect([(await lookUp()).status, (await lookUp()).status]).toEqual([200, 429]);
  await page.reload();
  await expect(bar).toHaveAttribute('aria-valuenow', '100');
  await expect(chart).toContainText('Limit reached');
  await expectAccessible(page);
  await expectFitsPhone(page);
});

test('the API reference describes a route with a command that can be run', async ({ page }) => {
  await page.goto('/settings/api?filter=put+/pt/v2/artifact/bulk');
  await page.getByText('/pt/v2/artifact/bulk').click();
  await expect(page.getByText(/^curl /)).toContainText(
    `-X PUT --json '{"artifacts":[{"project":"PROJECT","query":"QUERY"}]}'`,
  );
});
