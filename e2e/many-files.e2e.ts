import { gzipSync } from 'node:zlib';
import { eveReply } from '#testing/dns-lines.ts';
import { expectAccessible, expectFitsPhone } from './checks.ts';
import { asFile, CROWDED_LOG } from './dns-logs.ts';
import { expect, test } from './fixtures.ts';

const GOOD_FILES = Number(process.env.SPOOR_MANY_FILES ?? 30);

test('many files take few requests, and end in one summary with the problems on top', async ({
  page,
}) => {
  test.setTimeout(60_000 + GOOD_FILES * 300);
  const good = Array.from({ length: GOOD_FILES }, (_, index) =>
    asFile(
      `eve-${index}.json`,
      eveReply('2024-02-04T23:30:00Z', [`host${index}.example.com`, 'A', '192.0.2.1']),
    ),
  );
  const cut = asFile('cut.json.gz', gzipSync(CROWDED_LOG).subarray(0, -40));
  await page.goto('/data');
  let requests = 0;
  page.on('request', (request) => (requests += Number(request.url().includes('/api/'))));
  await page
    .getByLabel('Files to import')
    .setInputFiles([...good, cut, asFile('notes.txt', 'nothing to see here')]);
  const started = Date.now();
  await page.getByRole('button', { name: 'Import all' }).click({ timeout: 0 });

  const summary = page.getByRole('status', { name: 'Summary' });
  const outcome = `1 failed1 imported with warnings${GOOD_FILES.toLocaleString('en')} imported`;
  await expect(summary).toContainText(outcome, { timeout: 0 });
  // Two for each file, a few polls a second, and the page's own refreshes.
  expect(requests).toBeLessThan(GOOD_FILES * 2 + (Date.now() - started) / 200 + 40);
  const rows = page.getByRole('list', { name: 'Chosen files' }).getByRole('listitem');
  await expect(rows.first()).toContainText('notes.txt');
  await expect(rows.nth(1)).toContainText(/cut\.json\.gz.*With warnings.*ends early/);
  await expectAccessible(page);
  await expectFitsPhone(page);
});
