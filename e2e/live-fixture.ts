import { startInternet } from '#testing/stand-ins/internet.ts';
import * as said from '#testing/stand-ins/replies.ts';
import { freshTest } from './fixtures.ts';

/** A server that was never set up, whose whole outside world is the stand-in `internet`. */
export const liveTest = freshTest.extend({
  async internet({}, use) {
    const internet = await startInternet();
    await use(internet);
    await internet.stop();
  },
  serveFlags: ({ internet }, use) => use(internet.flags),
});

export const SHOP_ADDRESS = '198.51.100.7';

/** Has the providers know shop.example: a host on an address that runs an open database. */
export function knowShop({ web }, address = SHOP_ADDRESS) {
  const data = [said.mnemonicRecord('shop.example', address)];
  web.serve('/mnemonic/shop.example', { body: { count: 1, data } });
  web.serve('/registry/domain/shop.example', {
    body: said.rdapDomain('shop.example', 'Example Registrar'),
  });
  web.serve('/crt.sh/', { body: [said.crtShRecord('shop.example', 'admin.shop.example')] });
  web.serve(`/internetdb/${address}`, { body: said.internetDbHost(address, 443, 3306) });
}

export async function setUp(page, server) {
  await page.goto(server.setupLink);
  await page.getByLabel('E-mail').fill('ada@example.com');
  await page.getByLabel('Password').fill('long enough at last');
  await page.getByLabel('Organization').fill('Acme');
  await page.getByRole('button', { name: 'Create account' }).click();
  await page.getByRole('heading', { name: 'Start from your domain' }).waitFor();
}

/** Saves a contact level, with no feeds, on its settings page. */
export async function chooseContact(page, label) {
  await page.goto('/settings/contact');
  await page.getByRole('radio', { name: label }).check();
  await page.getByLabel('Download the feeds that need no key').uncheck();
  await page.getByRole('button', { name: 'Save choice' }).click();
  await page.getByText('Contact level saved').waitFor();
}
