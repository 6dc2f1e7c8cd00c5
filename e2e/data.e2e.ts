import { expectAccessible, expectFitsPhone, rowsOf } from './checks.ts';
import { asFile, SHOP_LOG } from './dns-logs.ts';
import { expect, signIn, test } from './fixtures.ts';
import { settled } from './settled.ts';

test('a file dropped on any page is imported under its own source, and its bad line is named', async ({
  page,
}) => {
  await page.goto('/');
  await settled(page);
  const dataTransfer = await page.evaluateHandle((content) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([content], 'dns.log'));
    return transfer;
  }, `${SHOP_LOG}cut\tshort\n`);
  await page.getByRole('main').dispatchEvent('drop', { dataTransfer });

  const chosen = page.getByRole('list', { name: 'Chosen files' });
  await chosen.getByLabel('Source').fill('branch office');
  await expectFitsPhone(page);
  await page.keyboard.press('Enter');
  await expect(chosen).toContainText('1 rejected');
  await expect(rowsOf(page, 'Imports')).toHaveText([/dns\.log.*branch office/]);

  await chosen.getByRole('link', { name: 'Details' }).click();
  await expect(page.getByRole('region', { name: 'Rejected lines' })).toContainText(
    new RegExp(`line ${SHOP_LOG.split('\n').length}.*cut`),
  );
  await expectAccessible(page);
});

test('an unknown or empty file is refused before it is sent, and a repeat says that it is one', async ({
  page,
  admin,
}) => {
  await admin.upload(SHOP_LOG);
  await page.goto('/data');
  await page
    .getByLabel('Files to import')
    .setInputFiles([
      asFile('notes.txt', 'nothing to see here'),
      asFile('blank.log', ''),
      asFile('again.log', SHOP_LOG),
    ]);
  const chosen = page.getByRole('list', { name: 'Chosen files' }).getByRole('listitem');
  await expect(chosen).toHaveText([/notes\.txt.*format/, /blank\.log.*empty/, /again\.log.*Zeek/]);

  await chosen.getByRole('button', { name: 'Import', exact: true }).click();
  await expect(chosen.last()).toContainText('Already imported; nothing changed');
});

test('a bare list of names is imported only once the user has said whose they are', async ({
  page,
}) => {
  await page.goto('/data');
  const names = asFile('names.txt', 'a.example.com\nb.example.com\n');
  await page.getByLabel('Files to import').setInputFiles(names);
  const question = page.getByRole('group', { name: 'Are these threats, or your own hosts?' });
  await expect(question).toBeVisible();
  await expect(page.getByRole('button', { name: 'Import', exact: true })).toBeHidden();
  await question.getByRole('button', { name: 'Your own hosts' }).click();
  await expect(page.getByRole('textbox', { name: 'Source' })).toHaveValue('own-hosts');

  await page.getByRole('button', { name: 'Choose the format' }).click();
  await page.getByRole('combobox', { name: 'Format' }).selectOption('subfinder');
  await page.getByRole('button', { name: 'Use this format' }).click();
  await expect(page.getByRole('textbox', { name: 'Source' })).toHaveValue('subfinder');

  await page.getByRole('button', { name: 'Import', exact: true }).click();
  await expect(rowsOf(page, 'Imports')).toHaveText([/names\.txt.*Imported.*subfinder/]);
  await page.goto('/lookup/example.com?tab=subdomains');
  await expect(page.getByRole('link', { name: 'b.example.com' })).toBeVisible();
});

test('a source is removed after a confirmation that says how much, but not by an analyst', async ({
  page,
  admin,
  addUser,
}) => {
  await admin.upload(SHOP_LOG, { contacts: false });
  const remove = page.getByRole('menuitem', { name: 'Remove with its data' });

  await signIn(page, await addUser('analyst'));
  await page.goto('/data/sources');
  await page.getByRole('button', { name: 'Actions for zeek' }).click();
  await expect(remove).toBeDisabled();
  await expect(remove).toContainText('This needs the admin role');

  await signIn(page, admin);
  await page.reload();
  await page.getByRole('button', { name: 'Actions for zeek' }).click();
  await remove.click();
  await expect(page.getByRole('dialog', { name: 'Remove zeek?' })).toContainText(
    /3 records.*sensor keys/,
  );
  await page.getByRole('button', { name: 'Remove source' }).click();
  await expect(page.getByText('No sources yet')).toBeVisible();
  expect(
    (await admin.call('GET /pt/v2/dns/passive', { query: 'shop.example.com' })).results,
  ).toEqual([]);
});

test('demo data is labelled while it is there, and goes in one step without what was imported', async ({
  page,
  admin,
}) => {
  const slowly = { timeout: 60_000 };
  await page.goto('/');
  await page.getByRole('button', { name: 'Load demo data' }).first().click();
  await expect(page.getByRole('region', { name: 'Try a lookup' })).toBeVisible(slowly);
  await admin.upload(SHOP_LOG);

  await page.getByRole('button', { name: 'Remove demo data' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Remove demo data' }).click();
  const sources = page.getByRole('region', { name: 'Latest data' }).getByRole('listitem');
  await expect(sources).toHaveText([/^zeek/], slowly);
  await expect(page.getByText('addresses in it are invented')).toBeHidden();
});

test('a report is previewed, corrected, imported and undone', async ({ page, admin }) => {
  await admin.upload(SHOP_LOG);
  await page.goto('/data');
  const report = '# Operation Quiet\n\n## Indicators\n\nshop.example[.]com\nevil[.]example\n';
  await page.getByLabel('Files to import').setInputFiles(asFile('quiet.md', report));

  const preview = page.getByRole('region', { name: 'Preview of quiet.md' });
  await expect(preview).toContainText(/2 accused.*reached 1 of these/);
  await preview.getByRole('button', { name: 'Mark as context' }).last().click();
  await expect(preview).toContainText('1 accused, 1 named as context');
  await expectAccessible(page);
  await expectFitsPhone(page);

  await page.getByRole('button', { name: 'Import', exact: true }).click();
  await page.getByRole('link', { name: 'Details' }).click();
  await expect(page.getByRole('region', { name: 'Raised 1 match' })).toContainText(
    'shop.example.com',
  );
  await page.getByRole('button', { name: 'Undo' }).click();
  await page.getByRole('button', { name: 'Undo import' }).click();
  await expect(page.getByRole('main').getByText('Undone').first()).toBeVisible();
  expect((await admin.call('GET /api/v1/matches')).total).toBe(0);
});
