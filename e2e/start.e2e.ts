import { FAULTS } from '#testing/stand-ins/web.ts';
import { expectAccessible, expectFitsPhone } from './checks.ts';
import { expect } from './fixtures.ts';
import { setUp } from './live-fixture.ts';
import { EXPECT_ANSWER_OF, regionOf, sourceOn, startTest as test } from './start-fixture.ts';

test('nothing leaves before the consent, and after it the page fills in around what fails or hangs', async ({
  page,
  server,
  internet,
}) => {
  const { mnemonic: _, ...others } = EXPECT_ANSWER_OF;
  internet.web.serve('/mnemonic/', FAULTS[500]);
  internet.web.serve('/nvd/', FAULTS.timeout);

  await setUp(page, server);
  const domains = page.getByLabel('Your organization’s domains');
  await domains.fill('co.uk');
  await page.getByLabel('I agree').check();
  await page.getByRole('button', { name: 'Start' }).click();
  await expect(domains).toHaveAccessibleDescription(/co\.uk is a public suffix/);
  await expect(regionOf(page, 'Who would be asked what')).toContainText('crt.sh');
  await expectAccessible(page);
  await expectFitsPhone(page);

  await page.getByLabel('I agree').uncheck();
  await domains.fill('https://www.shop.example/');
  await page.getByRole('button', { name: 'Save without asking anyone' }).click();
  await expect(regionOf(page, 'Fix first')).toContainText('Nothing could be checked yet');
  await expect(page.getByRole('button', { name: 'Load demo data' })).toBeVisible();
  expect(internet.calls()).toBe(0);

  await page.getByRole('link', { name: 'See who would be asked' }).click();
  await page.getByLabel('I agree').check();
  await page.getByRole('button', { name: 'Start' }).click();
  for (const expectAnswer of Object.values(others)) await expectAnswer(page);
  await expect(sourceOn(page, 'mnemonic')).toContainText(/Failed.*HTTP 500/);
  await expect(page.getByText('Answers are missing from')).toHaveText(/from mnemonic$/);
  await expect(sourceOn(page, 'CISA KEV')).toContainText('Up to date');
  await expect(sourceOn(page, 'NVD')).toContainText(/File 1 of \d+/);
  await expect(regionOf(page, 'Next step')).toContainText('Add your resolver’s log');
  await expectAccessible(page);
  await expectFitsPhone(page);
});
