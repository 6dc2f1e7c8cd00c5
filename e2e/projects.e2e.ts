import { randomUUID } from 'node:crypto';
import { downloaded, expectAccessible, expectFitsPhone, rowsOf } from './checks.ts';
import { zeekDnsLog } from './dns-logs.ts';
import { expect, signIn, test } from './fixtures.ts';

const button = (scope, name) => scope.getByRole('button', { name, exact: true });

test('an analyst builds a project, shares it and exports it', async ({ page, addUser }) => {
  const [analyst, colleague] = [await addUser('analyst'), await addUser('analyst')];
  await analyst.upload(zeekDnsLog(['2024-03-01T10:00:00Z', 'lure.example', 'A', '203.0.113.7']));
  await signIn(page, analyst);
  const dialog = page.getByRole('dialog');
  const rows = rowsOf(page, 'Artifacts');

  await page.goto('/projects');
  await button(page, 'New project').click();
  await dialog.getByLabel('Name').fill('Heron');
  await dialog.getByRole('radio', { name: 'Personal' }).check();
  await button(dialog, 'Create project').click();

  await button(page, 'Add artifacts').click();
  await dialog.getByLabel('Values').fill('Mail led to lure[.]example, then on.\nThanks');
  await expect(dialog).toContainText('Found 1 value (Domain 1). Nothing on 1 line');
  // Typed but never added: the form keeps it all the same.
  await dialog.getByLabel('Tag', { exact: true }).fill('phishing');
  await button(dialog, 'Add artifacts').click();
  await expect(rows).toHaveText([/lure\.example.*phishing/]);
  await page.getByRole('switch', { name: 'Monitor lure.example' }).click();

  await rows.getByRole('link', { name: 'lure.example' }).click();
  await rowsOf(page, 'Resolutions').getByLabel('Select row').check();
  await button(page.getByRole('region', { name: 'Selection' }), 'Add to project').click();
  await button(dialog, 'Add to project').click();
  await page.getByRole('main').getByRole('link', { name: 'Heron' }).click();
  await expect(rows).toHaveText([/203\.0\.113\.7.*lure\.example.*analyst-/, /lure\.example/]);
  await expect(page.getByRole('switch', { name: 'Monitor lure.example' })).toBeChecked();
  await expectAccessible(page);
  await expectFitsPhone(page);

  expect((await colleague.call('GET /pt/v2/project', { owner: analyst.email })).results).toEqual(
    [],
  );
  await button(page, 'Share').click();
  await dialog.getByLabel(colleague.email).check();
  await button(dialog, 'Save').click();
  await expect(dialog).toBeHidden();

  await signIn(page, colleague);
  await page.reload();
  await button(page, 'Export project').click();
  const save = (format) => downloaded(page, () => button(dialog, `Download ${format}`).click());
  expect(await save('Blocklist')).toBe('lure.example\n203.0.113.7\n');
  expect(JSON.parse(await save('STIX 2.1')).objects.at(-1)).toMatchObject({
    pattern: "[ipv4-addr:value = '203.0.113.7']",
    description: 'Lookup of lure.example',
  });
});

test('a selection of artifacts is tagged and removed', async ({ page, admin }) => {
  const { guid: project } = await admin.call('PUT /pt/v2/project', { name: 'Tidy' });
  const artifacts = ['a.example', 'b.example'].map((query) => ({ project, query }));
  await admin.call('PUT /pt/v2/artifact/bulk', { artifacts });
  await page.goto(`/projects/${project}`);
  const [rows, dialog] = [rowsOf(page, 'Artifacts'), page.getByRole('dialog')];
  const selection = page.getByRole('region', { name: 'Selection' });

  await expect(rows).toHaveText([/b\.example/, /a\.example/]);
  await page.getByLabel('Select all on this page').check();
  await button(selection, 'Tag').click();
  await expect(dialog.getByRole('textbox', { name: 'Tag' })).toBeFocused();
  await page.keyboard.type('stale\n');
  await button(dialog, 'Done').click();
  await expect(rows).toHaveText([/stale/, /stale/]);
  await button(selection, 'Remove').click();
  await button(dialog, 'Remove 2 artifacts').click();
  await expect(page.getByText('No artifacts yet')).toBeVisible();
});

test('a viewer changes nothing, and a second tenant finds nothing', async ({
  page,
  admin,
  addUser,
}) => {
  const { guid: project } = await admin.call('PUT /pt/v2/project', { name: 'Ours' });
  await admin.call('PUT /pt/v2/artifact', { project, query: 'ours.example' });

  await signIn(page, await addUser('viewer'));
  await page.goto(`/projects/${project}`);
  await expect(page.getByRole('switch', { name: 'Monitor ours.example' })).toBeDisabled();
  await expect(button(page, 'Add artifacts')).toBeDisabled();
  await page.goto('/settings/members');
  await expect(button(page, 'Invite member')).toBeDisabled();
  await expect(page.getByRole('link', { name: 'Audit log' })).toBeHidden();

  await signIn(page, await addUser('admin', `Other ${randomUUID()}`));
  await page.goto(`/projects/${project}`);
  await expect(page.getByText(`The project ${project} was not found.`)).toBeVisible();
  await expect(page.getByText('ours.example')).toBeHidden();
});
