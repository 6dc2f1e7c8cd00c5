import { FAULTS } from '#testing/stand-ins/web.ts';
import { expect } from './fixtures.ts';
import { setUp } from './live-fixture.ts';
import { agreeAndStart, EXPECT_ANSWER_OF, regionOf, sourceOn, startTest } from './start-fixture.ts';

/** How each provider is made to fail, and no other with it. */
const BREAK = {
  'RDAP and WHOIS': ({ web }) => web.serve('/registry/', FAULTS[500]),
  'crt.sh': ({ web }) => web.serve('/crt.sh/', FAULTS['HTML with 200']),
  mnemonic: ({ web }) => web.serve('/mnemonic/', FAULTS[429]),
  'DNS records': ({ dns }) => void (dns.zone['_dmarc.shop.example'] = 'fail'),
  'Front page': ({ site }) => site.serve('/', FAULTS['a cut-off body']),
};

async function expectAllBut(page, label) {
  for (const [other, expectAnswer] of Object.entries(EXPECT_ANSWER_OF)) {
    if (other !== label) await expectAnswer(page);
  }
  await expect(regionOf(page, 'Next step')).toContainText('Add your resolver’s log');
}

async function expectOnlyFailureOf(page, label) {
  await expect(sourceOn(page, label)).toContainText(/shop\.example: \w+.*Retry/);
  await expectAllBut(page, label);
  await expect(regionOf(page, 'Who was asked').getByRole('button')).toHaveCount(1);
}

for (const [label, breakIt] of Object.entries(BREAK)) {
  startTest(
    `a failure of ${label} is named and holds nothing up`,
    async ({ page, server, internet }) => {
      breakIt(internet);
      await setUp(page, server);
      await agreeAndStart(page);
      await expectOnlyFailureOf(page, label);
    },
  );
}

// Handshakes go to the stand-in that speaks plain HTTP.
const noTlsTest = startTest.extend({
  serveFlags: ({ internet: { flags, site, web } }, use) =>
    use(
      flags.map((flag) =>
        flag.replace(`live-tls=https://{host}:${site.port}`, `live-tls=https://{host}:${web.port}`),
      ),
    ),
});

noTlsTest(
  'a failure of TLS certificate is named and holds nothing up',
  async ({ page, server }) => {
    await setUp(page, server);
    await agreeAndStart(page);
    await expectOnlyFailureOf(page, 'TLS certificate');
  },
);

startTest(
  'a slow provider is named and holds nothing up, and a failed one can be retried',
  async ({ page, server, internet }) => {
    let letFail;
    const mayFail = new Promise((resolve) => (letFail = resolve));
    internet.web.serve('/crt.sh/', () => mayFail.then(() => FAULTS[500]));
    await setUp(page, server);
    await agreeAndStart(page);
    await expectAllBut(page, 'crt.sh');
    await expect(sourceOn(page, 'crt.sh')).toContainText('Slow, still waiting');

    letFail();
    await expect(sourceOn(page, 'crt.sh')).toContainText('Failed');
    await expect(regionOf(page, 'Look-alikes')).toContainText('Certificate search failed');
    internet.web.serve('/crt.sh/', { body: [] });
    await page.getByRole('button', { name: 'Retry crt.sh' }).click();
    // Its rate limit may hold the second try for a minute.
    await expect(sourceOn(page, 'crt.sh')).toContainText('Answered', { timeout: 90_000 });
  },
);
