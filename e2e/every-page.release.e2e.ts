// One part alone: npx playwright test --project release -g settings
import { expectAccessible, expectFitsLaptop, expectFitsPhone } from './checks.ts';
import { expect, demoTest as test } from './fixtures.ts';
import { settled, visit } from './settled.ts';

const NAME = '/lookup/larkspur-login.example';
const ADDRESS = '/lookup/203.0.113.142';
const OTHER_VALUES = ['198.51.100.64/27', 'AS64499', 'heron', 'https://larkspur-login.example/'];

/** Each part follows the links that it `owns`, from the pages in `from`. It finds at least `views`. */
const PARTS = {
  'the lookup of a name': { owns: /^\/lookup\/larkspur-login/, from: [NAME], views: 12 },
  'the lookup of an address': { owns: /^\/lookup\/203\.0\.113\.142/, from: [ADDRESS], views: 10 },
  'other lookups': {
    owns: /^\/lookup\//,
    from: OTHER_VALUES.map((value) => `/lookup/${encodeURIComponent(value)}`),
    views: 15,
  },
  pivots: { owns: /^\/pivot\//, from: [NAME, ADDRESS], views: 6 },
  'overview, start, search, graph and data': {
    owns: /^\/(?:$|start|search|bulk|graph|data)/,
    from: ['/', NAME],
    views: 10,
  },
  'projects and alerts': { owns: /^\/(?:projects|alerts)/, from: ['/'], views: 8 },
  intelligence: { owns: /^\/intel\//, from: ['/'], views: 10 },
  'machines and new domains': { owns: /^\/(?:machines|new-here)/, from: ['/'], views: 6 },
  // A button leads to the form, so no link does.
  lists: { owns: /^\/lists/, from: ['/', '/lists/new'], views: 8 },
  'look-alikes': { owns: /^\/look-alikes/, from: ['/'], views: 6 },
  inventory: { owns: /^\/inventory/, from: ['/'], views: 10 },
  'attack surface': { owns: /^\/attack-surface/, from: ['/'], views: 15 },
  settings: { owns: /^\/settings/, from: ['/'], views: 12 },
};

/** Pages that differ only in what they are about are of one kind, and one of each is enough. */
function kindOf(path) {
  return path
    .replace(/^\/(lookup|machines|intel\/profiles)\/.+/, '/$1/:value')
    .replace(/\/(?:[0-9a-f-]{8,}|CVE-[\d-]+|\d+)(?=\/|$)/g, '/:id');
}

const pathOf = (address) => address.split(/[?#]/)[0];
const hasOwner = (link) => Object.values(PARTS).some(({ owns }) => owns.test(pathOf(link)));

async function linksOn(page) {
  const links = await page
    .locator('a[href^="/"]')
    .evaluateAll((all) => all.map((link) => link.getAttribute('href')));
  return links.filter((link) => !link.startsWith('/api/'));
}

/** Opens a page and each of its tabs in turn, and yields the name of what is shown. */
async function* viewsOf(page, address) {
  await visit(page, address);
  yield address;
  const folded = await page
    .getByRole('note', { name: 'Empty tabs' })
    .getByRole('link')
    .allTextContents();
  for (const tab of await page.getByRole('tab').all()) {
    if ((await tab.getAttribute('aria-selected')) === 'true') continue;
    await tab.click();
    await expect(tab).toHaveAttribute('aria-selected', 'true');
    await settled(page);
    yield `${address}, ${await tab.textContent()}`;
  }
  for (const name of folded) {
    await page.getByRole('note', { name: 'Empty tabs' }).getByRole('link', { name }).click();
    await expect(page.getByRole('tab', { name, selected: true })).toBeVisible();
    await settled(page);
    yield `${address}, ${name}`;
  }
}

async function problemsOn(page) {
  const problems = [];
  for (const check of [expectAccessible, expectFitsLaptop, expectFitsPhone]) {
    await check(page).catch((error) => problems.push(error.message));
  }
  await page.emulateMedia({ colorScheme: 'light' });
  await page.setViewportSize({ width: 1440, height: 900 });
  return problems;
}

test.describe.configure({ mode: 'parallel', timeout: 600_000 });

for (const [part, { owns, from, views }] of Object.entries(PARTS)) {
  test(`${part}: every view is accessible in both themes and fits a laptop and a phone`, async ({
    page,
  }) => {
    const waiting = [...from];
    const known = new Set(from.map(kindOf));
    let checked = 0;

    await page.goto('/no/such/page');
    for (const address of waiting) {
      for await (const view of viewsOf(page, address)) {
        const links = await linksOn(page);
        expect.soft(links.filter((link) => !hasOwner(link))).toEqual([]);
        for (const link of links.filter((each) => owns.test(pathOf(each)))) {
          if (!known.has(kindOf(pathOf(link)))) waiting.push(link);
          known.add(kindOf(pathOf(link)));
        }
        if (!owns.test(pathOf(address))) continue;

        const problems = await problemsOn(page);
        console.log(problems.length > 0 ? 'FAILED' : 'passed', view);
        expect.soft(problems, view).toEqual([]);
        checked++;
      }
    }
    expect(checked).toBeGreaterThanOrEqual(views);
  });
}
