import { rowsOf } from './checks.ts';
import { expect, test } from './fixtures.ts';

const FILES = [
  'misp/events/eset-operation-ghost.json',
  'misp/galaxy/threat-actor.json',
  'attack/G0016-APT29.json',
  'attack/S0518-PolyglotDuke.json',
  'attack/relationships/G0016-uses-S0518.json',
];

test('acciaio.com.br leads to its article, to APT29 and to a tool', async ({ page, admin }) => {
  for (const file of FILES) await admin.uploadSample(file);
  await page.goto('/lookup/acciaio[.]com[.]br?tab=intel');
  await expect(rowsOf(page, 'Articles that name')).toHaveText([
    /PolyglotDuke C&C.*APT29.*2019-10-07.*ESET/,
  ]);

  await page
    .getByRole('region', { name: 'Reputation' })
    .getByRole('link', { name: 'Operation Ghost' })
    .click();
  await expect(page.getByRole('heading', { name: 'Operation Ghost - White Paper' })).toBeVisible();
  await page.getByRole('link', { name: 'APT29', exact: true }).click();
  await expect(page.getByText(/Cozy Bear/).first()).toBeVisible();
  await page.getByRole('link', { name: 'PolyglotDuke', exact: true }).click();
  await expect(page.getByRole('heading', { name: 'PolyglotDuke', level: 1 })).toBeVisible();
});
