import { randomUUID } from 'node:crypto';
import { test as base, expect } from '@playwright/test';
import { accountOf, addAccount } from './accounts.ts';
import { serve, serveDemo } from './server.ts';

export { expect };

// Chromium logs every refused request, and tests provoke those on purpose.
const EXPECTED_IN_CONSOLE = /Failed to load resource: (?:.* status of 4\d\d|net::ERR_FAILED)/;

/** Fails a test on an uncaught error, a console error, a breach of the CSP or an outside request. */
const watched = base.extend({
  /** Loopback servers of the test's own that the browser is meant to visit. */
  otherOrigins: ({}, use) => use([]),
  /** An error that the test provokes in the page. */
  expectedError: [null, { option: true }],
  async context({ context, baseURL, otherOrigins, expectedError }, use) {
    const problems = [];
    context.on('weberror', (event) => problems.push(event.error().message));
    context.on('console', (message) => {
      const text = message.text();
      if (message.type() === 'error' && !EXPECTED_IN_CONSOLE.test(text)) problems.push(text);
    });
    context.on('request', (request) => {
      const { origin, protocol } = new URL(request.url());
      if (protocol.startsWith('http') && ![baseURL, ...otherOrigins].includes(origin)) {
        problems.push(`Asked ${origin}`);
      }
    });
    await context.addInitScript(() => {
      addEventListener('securitypolicyviolation', (event) =>
        console.error(`CSP: ${event.violatedDirective} blocked ${event.blockedURI}`),
      );
    });
    await use(context);
    expect(problems.filter((problem) => !expectedError?.test(problem))).toEqual([]);
  },
});

/** Signs the page's browser in as this user, in place of whoever was. */
export async function signIn(page, { email, password }) {
  await page.context().clearCookies();
  const response = await page.request.post('/api/v1/session', { data: { email, password } });
  expect(response.status()).toBe(200);
}

/** A server of the test's own, never set up, and a page that is not signed in. */
export const freshTest = watched.extend({
  serveFlags: [[], { option: true }],
  async server({ serveFlags }, use) {
    const server = await serve(serveFlags);
    await use(server);
    await server.stop();
  },
  baseURL: ({ server }, use) => use(server.url),
});

const shared = watched.extend({
  server: [
    async ({}, use) => {
      const server = await serve();
      await use({ ...server, operator: await addAccount(server, 'Operators', 'admin') });
      await server.stop();
    },
    { scope: 'worker' },
  ],
  demo: [
    async ({}, use) => {
      const demo = await serveDemo();
      await use({ url: demo.url, ...accountOf(demo.url, demo) });
      await demo.stop();
    },
    { scope: 'worker', timeout: 120_000 },
  ],
});

/** An empty organization on a shared server, and a page signed in as its `admin`. */
export const test = shared.extend({
  baseURL: ({ server }, use) => use(server.url),
  async addUser({ server }, use) {
    const own = `Acme ${randomUUID().slice(0, 8)}`;
    await use((role, organization = own) => addAccount(server, organization, role));
  },
  admin: async ({ addUser }, use) => use(await addUser('admin')),
  async page({ page, admin }, use) {
    await signIn(page, admin);
    await use(page);
  },
});

/** A page signed in to the demo. Tests share it, so they leave its story as it is. */
export const demoTest = shared.extend({
  baseURL: ({ demo }, use) => use(demo.url),
  async page({ page, demo }, use) {
    await signIn(page, demo);
    await use(page);
  },
});
