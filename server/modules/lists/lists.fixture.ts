import { vi } from 'vitest';
import { DAY_MS } from '#contract/time.ts';
import { daysAgo, mispEvent } from '#server/importers/intel/intel.fixture.ts';
import { requestCatchUp } from '#server/store/followers.ts';

export const SHA256 = 'ab'.repeat(32);

let count = 0;

function typeOf(value) {
  if (value.includes('://')) return 'url';
  if (/^[\d./]+$|:/.test(value)) return 'ip-dst';
  return value.includes('.') ? 'domain' : 'sha256';
}

export const hoursAgo = (hours) => new Date(Date.now() - (hours * DAY_MS) / 24).toISOString();

/** A new organization, and short ways to fill and read its lists. */
export async function newTeam(instance) {
  const tenant = `Team ${++count}`;
  const admin = await instance.addUser(`admin@team${count}.example`, 'admin', tenant);
  const analyst = await instance.addUser(`analyst@team${count}.example`, 'analyst', tenant);

  async function read(route, { id }, input = {}) {
    await instance.settled();
    return admin.call(route, { id, ...input });
  }

  /** The server also looks by itself, every few seconds. */
  const look = () => requestCatchUp(instance.services.workspace);

  return {
    look,
    async pass(ms) {
      await instance.settled();
      vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + ms, shouldAdvanceTime: true });
      await look();
      await instance.settled();
    },
    async alerts() {
      await instance.settled();
      return (await admin.call('GET /api/v1/alerts', { kind: 'list' })).results;
    },
    admin,
    analyst,
    read,
    report(values, fields = {}) {
      const attributes = values.map((value) => [typeOf(value), value]);
      return analyst.upload(mispEvent(++count, attributes, { date: daysAgo(1), ...fields }));
    },
    classify: (query, classification) =>
      analyst.call('POST /pt/v2/actions/classification', { query, classification }),
    create: (rule = {}) => admin.call('POST /api/v1/lists', { name: `List ${++count}`, ...rule }),
    async lines({ url }, format = 'domains') {
      await instance.settled();
      const response = await fetch(`${url}?format=${format}`);
      if (!response.ok) throw new Error(`The list gave ${response.status}`);
      return (await response.text()).split('\n').filter(Boolean);
    },
    async held(list) {
      const { results } = await read('GET /api/v1/lists/:id/entries', list, { state: 'held' });
      return Object.fromEntries(results.map(({ value, hold }) => [value, hold]));
    },
    async history(list) {
      const { results } = await read('GET /api/v1/lists/:id/history', list, { order: 'asc' });
      return results.map(({ event, value, why }) => `${value} ${event}: ${why}`);
    },
  };
}
