// From the consent to the first finding on the page, when every stand-in takes two seconds to answer.
import { chromium, type Page } from '@playwright/test';
import { launchOptions } from '#e2e/browser.ts';
import { serve } from '#e2e/server.ts';
import { report } from './harness.ts';

const ROUNDS = 3;
const DELAY_MS = 2000;
const FIRST_FINDING_S = 30;
/** The stand-ins have no types, so the compiler is kept from reading them. */
const STAND_INS: string = '#testing/stand-ins/company.ts';

interface StandIns {
  startCompany(options: {
    delayMs: number;
  }): Promise<{ flags: string[]; stop(): Promise<unknown> }>;
}

async function walk(page: Page, setupLink: string): Promise<{ first: number; filled: number }> {
  page.setDefaultTimeout(120_000);
  await page.goto(setupLink);
  await page.getByLabel('E-mail').fill('bench@example.com');
  await page.getByLabel('Password').fill('a benchmark’s password');
  await page.getByLabel('Organization').fill('Shop');
  await page.keyboard.press('Enter');
  await page.getByLabel('Your organization’s domains').fill('shop.example');
  await page.getByLabel('I agree').check();

  const began = performance.now();
  const seconds = (): number => (performance.now() - began) / 1000;
  await page.getByRole('button', { name: 'Start' }).click();
  await page.getByRole('region', { name: 'Fix first' }).getByRole('listitem').first().waitFor();
  const first = seconds();
  await page.getByRole('row', { name: /www\.shop\.example.*2049.*nginx/i }).waitFor();
  await page.getByRole('region', { name: 'Look-alikes' }).getByRole('listitem').first().waitFor();
  return { first, filled: seconds() };
}

export async function run(): Promise<void> {
  const { startCompany } = (await import(STAND_INS)) as StandIns;
  const browser = await chromium.launch(launchOptions);
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) {
    const internet = await startCompany({ delayMs: DELAY_MS });
    const server = await serve(internet.flags);
    const page = await browser.newPage();
    try {
      rounds.push(await walk(page, server.setupLink));
    } finally {
      await page.close();
      await server.stop();
      await internet.stop();
    }
  }
  await browser.close();

  report(
    `First finding, slowest of ${ROUNDS}`,
    Math.max(...rounds.map(({ first }) => first)),
    's',
    FIRST_FINDING_S,
  );
  report(
    `A found host’s certificate and software, and a look-alike, slowest of ${ROUNDS}`,
    Math.max(...rounds.map(({ filled }) => filled)),
    's',
  );
}
