import { startCompany } from '#testing/stand-ins/company.ts';
import { rowsOf } from './checks.ts';
import { expect } from './fixtures.ts';
import { liveTest } from './live-fixture.ts';

/** A server that was never set up, in a world that knows shop.example. */
export const startTest = liveTest.extend({
  async internet({}, use) {
    const internet = await startCompany();
    await use(internet);
    await internet.stop();
  },
});

export const regionOf = (page, name) => page.getByRole('region', { name, exact: true });
export const sourceOn = (page, name) => page.getByRole('listitem', { name, exact: true });

export async function agreeAndStart(page) {
  await page.getByLabel('Your organization’s domains').fill('shop.example');
  await page.getByLabel('I agree').check();
  await page.getByRole('button', { name: 'Start' }).click();
}

const hostsOn = (page) => page.getByRole('table', { name: 'Hosts' });

/** By the label of each provider, what only it puts on the page. */
export const EXPECT_ANSWER_OF = {
  'RDAP and WHOIS': (page) => expect(regionOf(page, 'Fix first')).toContainText('Renew the domain'),
  async 'crt.sh'(page) {
    await expect(hostsOn(page)).toContainText('www.shop.example');
    await expect(regionOf(page, 'Look-alikes')).toContainText('shop-login.example');
  },
  mnemonic: (page) => expect(hostsOn(page)).toContainText('old.shop.example'),
  'DNS records': (page) => expect(rowsOf(page, 'Domains')).toContainText([/In place.*Missing/]),
  'TLS certificate': (page) => expect(hostsOn(page)).toContainText('Until 2049-12-31'),
  'Front page': (page) => expect(hostsOn(page)).toContainText(/nginx 1\.18\.0/i),
};
