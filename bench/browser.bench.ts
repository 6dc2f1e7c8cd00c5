import assert from 'node:assert/strict';
import { gzipSync } from 'node:zlib';
import { chromium, type Locator, type Page } from '@playwright/test';
import { launchOptions } from '#e2e/browser.ts';
import {
  addressOf,
  BUSY_ADDRESS,
  BUSY_NAMES,
  MANY_RECORDS,
  manySightings,
  nameOf,
} from './dns-data.ts';
import { percentile, report, scratchFolder } from './harness.ts';
import { serve, spoor } from './spoor.ts';

const ROUNDS = 20;
const FIRST_ROWS_MS = 300;
const PAGE_CHANGE_MS = 200;
const ROWS = 'main tbody tr';

/** The page has arrived when it has this title, and an element that holds this text. */
interface Goal {
  title: string;
  selector: string;
  text: string;
}

/** From the key press to the frame that shows the goal. Timed in the page, without the driver's delays. */
async function timeEnter(page: Page, control: Locator, goal: Goal): Promise<number> {
  await control.focus();
  const watch = await page.evaluateHandle(
    ({ title, selector, text }) => ({
      elapsed: new Promise<number>((resolve, reject) => {
        setTimeout(() => reject(new Error(`${title} did not show ${text}`)), 30_000);
        addEventListener(
          'keydown',
          async ({ timeStamp }) => {
            for (let isShown = false; !isShown;) {
              await new Promise(requestAnimationFrame);
              const elements = [...document.querySelectorAll(selector)];
              isShown =
                document.querySelector('h1')?.textContent === title &&
                elements.some((element) => element.textContent.includes(text));
            }
            // A task queued during a frame runs once that frame is painted.
            setTimeout(() => resolve(performance.now() - timeStamp));
          },
          { once: true, capture: true },
        );
      }),
    }),
    goal,
  );
  await page.keyboard.press('Enter');
  const elapsed = await watch.evaluate((each) => each.elapsed);
  await page.waitForFunction(() => !document.querySelector('[data-loading]'));
  return elapsed;
}

async function lookUp(page: Page, title: string, text: string): Promise<number> {
  const box = page.getByRole('searchbox', { name: 'Search', exact: true });
  await box.fill(title);
  return timeEnter(page, box, { title, selector: ROWS, text });
}

function follow(page: Page, name: string, goal: Goal): Promise<number> {
  return timeEnter(page, page.getByRole('link', { name, exact: true }).first(), goal);
}

function reportTimes(label: string, times: number[], atMost: number): void {
  const median = percentile(times, 0.5).toFixed(0);
  report(`${label}, p95 of ${times.length} (p50 ${median})`, percentile(times, 0.95), 'ms', atMost);
}

/** Opens the overview with nothing cached, and weighs the scripts that it needs. */
async function measureFirstLoad(page: Page): Promise<void> {
  const sizes = new Map<string, Promise<number>>();
  page.on('response', (response) => {
    const { pathname } = new URL(response.url());
    if (!pathname.endsWith('.js')) return;
    sizes.set(
      pathname,
      response.body().then((body) => gzipSync(body).length),
    );
  });
  const html = (await (await page.goto('/'))?.text()) ?? '';
  await page.getByRole('region', { name: 'Latest data' }).getByText('suricata').waitFor();
  page.removeAllListeners('response');

  const weigh = async (paths: string[]): Promise<number> =>
    (await Promise.all(paths.map(async (path) => (await sizes.get(path)) ?? 0))).reduce(
      (sum, size) => sum + size,
      0,
    ) / 1000;
  const first = [...sizes.keys()].filter((path) => html.includes(path));
  assert.ok(first.length > 0);
  report('First-load JavaScript, gzipped', await weigh(first), 'kB', 250);
  report('With all that the overview then loads', await weigh([...sizes.keys()]), 'kB');
}

async function measureLookups(page: Page): Promise<void> {
  const [lookups, pivots]: [number[], number[]] = [[], []];
  for (let round = 0; round <= ROUNDS; round++) {
    const record = BUSY_NAMES + ((round * 104_729) % (MANY_RECORDS - BUSY_NAMES));
    const [name, address] = [nameOf(record), addressOf(record)];
    lookups.push(await lookUp(page, name, address));
    pivots.push(await follow(page, address, { title: address, selector: ROWS, text: name }));
  }
  report(
    'Enter to first rows, the first lookup of a visit',
    lookups[0] ?? NaN,
    'ms',
    FIRST_ROWS_MS,
  );
  reportTimes('Enter to first rows, later lookups', lookups.slice(1), FIRST_ROWS_MS);
  reportTimes('A pivot from a name to its address', pivots.slice(1), PAGE_CHANGE_MS);
  const busy = await lookUp(page, BUSY_ADDRESS, '.example');
  report(`Enter to first rows, an address with ${BUSY_NAMES} names`, busy, 'ms', FIRST_ROWS_MS);
}

/** Starts on the lookup page of the busy address. */
async function measureGraph(page: Page): Promise<void> {
  await page.getByRole('link', { name: 'Open graph' }).click();
  const relation = page.getByRole('button', { name: 'Names that resolve here' });
  const text = `of ${BUSY_NAMES.toLocaleString('en')}`;
  const goal = { title: `Graph of ${BUSY_ADDRESS}`, selector: 'main p', text };
  report('Expanding that address in the graph', await timeEnter(page, relation, goal), 'ms');
}

async function measurePageChanges(page: Page): Promise<void> {
  const goals: Goal[] = [
    { title: 'Projects', selector: 'main', text: 'No projects yet' },
    { title: 'Data', selector: ROWS, text: 'suricata' },
    { title: 'Articles', selector: 'main', text: 'No articles' },
    { title: 'Overview', selector: 'main li', text: 'suricata' },
  ];
  const times: number[] = [];
  while (times.length < ROUNDS + goals.length) {
    for (const goal of goals) times.push(await follow(page, goal.title, goal));
  }
  const firstVisits = times.splice(0, goals.length);
  report(
    'A page of the sidebar, slowest first visit',
    Math.max(...firstVisits),
    'ms',
    PAGE_CHANGE_MS,
  );
  reportTimes('A page of the sidebar, later visits', times, PAGE_CHANGE_MS);
}

export async function run(): Promise<void> {
  const dataDir = scratchFolder(await manySightings());
  const email = 'browser@example.com';
  const { output } = await spoor('user', 'add', email, '--role', 'admin', '--data', dataDir);
  const password = /Password\s+(\S+)/.exec(output)?.[1];
  const server = await serve(dataDir);
  const browser = await chromium.launch(launchOptions);
  try {
    const page = await browser.newPage({
      baseURL: server.url,
      viewport: { width: 1440, height: 900 },
    });
    assert.ok((await page.request.post('/api/v1/session', { data: { email, password } })).ok());
    await measureFirstLoad(page);
    await measureLookups(page);
    await measureGraph(page);
    await measurePageChanges(page);
  } finally {
    await Promise.all([browser.close(), server.stop()]);
  }
}
