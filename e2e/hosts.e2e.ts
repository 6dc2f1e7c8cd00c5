import { mkdirSync, writeFileSync } from 'node:fs';
import { nmapHost, nmapPort, nmapRun } from '#testing/nmap-xml.ts';
import { downloaded, expectAccessible, expectFitsPhone, rowsOf } from './checks.ts';
import { demoTest, expect, test } from './fixtures.ts';
import { settled } from './settled.ts';

const link = (page, name) =>
  page.getByRole('main').getByRole('link', { name, exact: true }).first();
const openTab = (page, name) => page.getByRole('tab', { name }).click();
const expectPageOf = (page, title) =>
  expect(page.getByRole('heading', { level: 1 })).toHaveText(title);

demoTest('one name grows into the cluster behind it', async ({ page }) => {
  await page.goto('/lookup/larkspur-login.example');
  await expect(rowsOf(page, 'Resolutions').first()).toContainText('Offshore Racks');
  await link(page, '203.0.113.142').click();
  await expectPageOf(page, '203.0.113.142');

  await openTab(page, 'Certificates');
  const selfSigned = rowsOf(page, 'Certificates').filter({ hasText: 'Secure Sign-in' });
  await selfSigned.getByRole('link').first().click();
  await expect(page).toHaveURL(/pivot\/certificate/);
  await link(page, 'larkspur-invoices.test').click();
  await expectPageOf(page, 'larkspur-invoices.test');

  let countRequests = 0;
  await expect(page.getByRole('table', { name: 'Resolutions' })).toContainText('Shared with');
  await settled(page);
  page.on('request', (request) => (countRequests += Number(request.url().endsWith('/counts'))));
  await openTab(page, 'Trackers');
  const shared = page.getByText("Shared with 5 other names in this workspace's data");
  await expect(shared).toHaveCount(2);
  expect(countRequests).toBe(1);

  await link(page, 'UA-64511077-1').click();
  await expect(rowsOf(page, 'Hosts with')).toHaveCount(6);
  await expectAccessible(page);
  await openTab(page, 'On addresses');
  await expect(rowsOf(page, 'Addresses with').first()).toContainText('Offshore Racks');
  await openTab(page, 'On hosts');
  await link(page, 'larkspur-benefits.example').click();
  await expectPageOf(page, 'larkspur-benefits.example');
});

demoTest('an AS leads to its blocks, and a block to its services', async ({ page }) => {
  await page.goto('/lookup/AS64499');
  await link(page, '198.51.100.64/27').click();
  await openTab(page, 'Services');
  await expect(rowsOf(page, 'Services').filter({ hasText: '3389/tcp' })).toContainText('Open');
  await expectFitsPhone(page);
});

test('an empty tab says how to fill it, and markup in a banner stays text', async ({
  page,
  admin,
}) => {
  await page.goto('/lookup/192.0.2.10?tab=services');
  await expect(page.getByText('Import a scan from nmap')).toBeVisible();

  const inner = '<script id="banner" output="&lt;img src=x onerror=alert(1)&gt;"/>';
  await admin.upload(nmapRun([nmapHost('192.0.2.10', [nmapPort(21, { inner })])]));
  await page.reload();
  await page.getByRole('button', { name: '21/tcp' }).press('Enter');
  await expect(page.getByRole('dialog')).toContainText('<img src=x onerror=alert(1)>');
  await expectAccessible(page);
});

test('a pasted text becomes rows to classify and export', async ({ page, admin }) => {
  await admin.upload(nmapRun([nmapHost('192.0.2.10', [nmapPort(22)], { name: 'bad.example' })]));
  await page.goto('/');
  await page.getByRole('button', { name: 'Commands' }).click();
  await page
    .getByRole('dialog')
    .getByRole('combobox')
    .fill('It calls bad[.]example, then 192.0.2[.]99 (see notes.txt).');
  await page.getByRole('option', { name: 'Look up all 2 values' }).click();

  const rows = rowsOf(page, 'Values');
  await expect(rows).toHaveText([/bad\.example.*192\.0\.2\.10/, /192\.0\.2\.99/]);
  await expectAccessible(page);
  await page.getByRole('table').getByRole('checkbox').first().check();
  await page.getByRole('button', { name: 'Classify' }).click();
  await page.getByRole('menuitem', { name: 'Suspicious' }).click();
  await expect(rows).toContainText(['Suspicious', 'Suspicious']);

  await page.reload();
  await page.getByRole('button', { name: 'Export' }).click();
  const csv = await downloaded(page, () => page.getByRole('menuitem', { name: 'CSV' }).click());
  expect(csv).toMatch(/"bad\.example","SUSPICIOUS",50,".+","Domain","Seen",.*"suspicious"/);
});

test('a list too long for a link survives a reload', async ({ page }) => {
  await page.goto('/bulk');
  const names = Array.from({ length: 400 }, (_, index) => `host-${index}.example.com`);
  await page.getByRole('textbox', { name: 'Text to search' }).fill(names.join(' '));
  await expect(page.getByText('400 values in the text')).toBeVisible();
  await page.getByRole('button', { name: 'Look up', exact: true }).click();
  await expect(page).toHaveURL(/list=/);
  await page.reload();
  await expect(page.getByText(/of 400 values/)).toBeVisible();
});

test('a dropped folder imports in one go', async ({ page, admin }, { outputDir }) => {
  mkdirSync(`${outputDir}/scans/old`, { recursive: true });
  const scan = (port) => nmapRun([nmapHost('192.0.2.10', [nmapPort(port)])]);
  writeFileSync(`${outputDir}/scans/a.xml`, scan(2222));
  writeFileSync(`${outputDir}/scans/old/b.xml`, scan(8080));
  writeFileSync(`${outputDir}/scans/.hidden`, 'x');

  await page.goto('/data');
  await expect(page.getByText('Drop logs, scans or reports')).toBeVisible();
  const browser = await page.context().newCDPSession(page);
  const data = { items: [], files: [`${outputDir}/scans`], dragOperationsMask: 1 };
  const drag = (type) => browser.send('Input.dispatchDragEvent', { type, x: 600, y: 400, data });
  // A drop is lost if what lies under the pointer changes after its last move.
  await settled(page);
  await drag('dragEnter');
  await drag('dragOver');
  await expect(page.getByText('Drop to import')).toBeVisible();
  await drag('dragOver');
  await drag('drop');
  await page.getByRole('button', { name: 'Import all 2' }).click();
  const services = () => admin.call('GET /pt/v2/services', { query: '192.0.2.10' });
  await expect.poll(async () => (await services()).totalRecords).toBe(2);
});
