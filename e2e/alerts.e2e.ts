import { mnemonicRecord } from '#testing/stand-ins/replies.ts';
import { startSmtp } from '#testing/stand-ins/smtp.ts';
import { expectAccessible, expectFitsPhone, rowsOf } from './checks.ts';
import { expect } from './fixtures.ts';
import { chooseContact, knowShop, liveTest, setUp, SHOP_ADDRESS } from './live-fixture.ts';

const NEW_ADDRESS = '198.51.100.99';

const test = liveTest.extend({
  async smtp({}, use) {
    const smtp = await startSmtp();
    await use(smtp);
    await smtp.stop();
  },
});

async function setUpDelivery(page, webhookUrl, { host, port, sender }) {
  const dialog = page.getByRole('dialog');
  await page.goto('/settings/delivery');
  await page.getByRole('button', { name: 'New webhook' }).click();
  await dialog.getByLabel('Name').fill('Tickets');
  await dialog.getByLabel('Address').fill(webhookUrl);
  await dialog.getByRole('button', { name: 'Add webhook' }).click();
  await expect(page.getByRole('dialog', { name: 'Signing secret' })).toContainText('whsec_');
  await page.getByRole('button', { name: 'Done' }).click();

  await page.getByRole('button', { name: 'Set a mail server' }).click();
  await dialog.getByLabel('Host').fill(host);
  await dialog.getByLabel('Port').fill(String(port));
  await dialog.getByLabel('Encryption').selectOption('None');
  await dialog.getByLabel('Sender').fill(sender);
  await dialog.getByRole('button', { name: 'Save' }).click();
  await expect(dialog).toBeHidden();
}

test('a changed answer about a monitored domain reaches the inbox, a webhook and a mailbox', async ({
  page,
  server,
  internet,
  smtp,
}) => {
  knowShop(internet);
  internet.web.serve('/hook', { status: 204 });
  await setUp(page, server);
  await chooseContact(page, 'Ask third parties');
  await setUpDelivery(page, `${internet.web.url}/hook`, smtp.settings);

  await page.goto('/alerts?tab=monitors');
  await page.getByRole('button', { name: 'New monitor' }).click();
  await page.getByRole('dialog').getByRole('textbox').fill('shop.example');
  await page.getByRole('button', { name: 'Start monitoring' }).click();
  const monitor = async () =>
    (await (await page.request.get('/api/v1/monitors')).json()).results[0];
  await expect.poll(monitor).toMatchObject({ alerts: 0, sources: ['crt.sh', 'mnemonic', 'rdap'] });
  await page.reload();
  await expect(rowsOf(page, 'Monitors')).toHaveText([/shop\.example.*mnemonic/]);

  const now = { firstSeenTimestamp: Date.now(), lastSeenTimestamp: Date.now() };
  const data = [{ ...mnemonicRecord('shop.example', NEW_ADDRESS), ...now }];
  internet.web.serve('/mnemonic/shop.example', { body: { count: 1, data } });
  await page.getByRole('button', { name: 'Actions for the monitor of shop.example' }).click();
  await page.getByRole('menuitem', { name: 'Ask providers now' }).click();

  const hooks = () => internet.web.requestsTo('/hook').map(({ body }) => JSON.parse(body).alerts);
  await expect.poll(hooks).toMatchObject([[{ before: [SHOP_ADDRESS], after: [NEW_ADDRESS] }]]);
  await expect.poll(() => smtp.mails).toMatchObject([{ to: 'ada@example.com' }]);

  await page.goto('/alerts');
  await expect(page.getByRole('link', { name: /^Alerts.*1/ })).toBeVisible();
  await expect(rowsOf(page, 'Alerts')).toHaveText([
    new RegExp(`new A record.*${SHOP_ADDRESS}.*${NEW_ADDRESS}`),
  ]);
  await expectAccessible(page);
  await expectFitsPhone(page);

  await page.goto(/http\S+alert=\d+/.exec(smtp.mails[0].text)[0]);
  await expect(page.getByRole('dialog')).toContainText('mnemonic');
  await page.getByRole('button', { name: 'Acknowledge', exact: true }).click();
  await expect(page.getByText('No new alerts')).toBeVisible();

  await page.goto(`/projects/${(await monitor()).project.guid}?tab=alerts`);
  await expect(rowsOf(page, 'Alerts')).toHaveText([/new A record.*Acknowledged/]);
  await page.goto('/settings/delivery');
  await expect(rowsOf(page, 'Deliveries')).toHaveText([/Delivered/, /Delivered/]);
  await expectAccessible(page);
});
