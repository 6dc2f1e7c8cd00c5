// Thirty days of use on a clock that jumps ahead. Day 30 must cost little more than day 2.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { DAY_MS, dayNumber, HOUR_MS } from '#contract/time.ts';
import { percentile, report, timeMs } from './harness.ts';
import { UNVISITED, VISITED } from './month/feeds.ts';
import {
  fetchList,
  noticeClosedSockets,
  type Office,
  openOffice,
  post,
  postScan,
  postTraffic,
  SENSORS,
  settle,
} from './month/office.ts';
import { PAGES } from './month/pages.ts';
import { memoryMb } from './spoor.ts';
import { queryLog } from './traffic-data.ts';

const DAYS = 30;
const POST_MS = 5 * 60_000;
/** The rounds of posts in a day, and the editions of each feed. */
const FULL_PACE = { rounds: DAY_MS / POST_MS, editions: 24 };
/** Fewer carry the same traffic and the same changes in larger pieces. Measured days keep them all. */
const OTHER_PACE = {
  rounds: Number(process.env.SPOOR_BENCH_ROUNDS ?? FULL_PACE.rounds),
  editions: Number(process.env.SPOOR_BENCH_EDITIONS ?? FULL_PACE.editions),
};
/** The day's last background work ends, so that both measured hours start alike. */
const REST_MS = 55_000;
const TURNS = 9;
const GROWTH = 1.5;

type Costs = Map<string, number>;
const median = (times: number[]): number => percentile(times, 0.5);
const unvisited = UNVISITED.values();
let rounds = 0;
let editions = 0;
let hourOfEdition: number | undefined;

/** The firewall fetches its list, someone opens a page, and the feeds change when that is due. */
async function otherUse(office: Office, editionsADay: number): Promise<void> {
  const { server, clock, feeds, list } = office;
  await noticeClosedSockets();
  const hour = Math.floor(clock.now() / HOUR_MS);
  const hours = hour - (hourOfEdition ??= hour);
  if (hours >= 24 / editionsADay) {
    hourOfEdition = hour;
    editions++;
    await feeds.change(server, hours);
  }
  await fetchList(office);
  const pages = Object.values(PAGES);
  const visit = { server, list: list.id, now: clock.now(), turn: ++rounds % 40 };
  await Promise.all(pages[rounds % pages.length]?.(visit) ?? []);
}

/** The sensors post at once, as their timers would have them. */
async function round(office: Office, spanMs: number, editionsADay: number): Promise<void> {
  office.clock.skipTo(office.clock.now() + spanMs);
  const posts = SENSORS.map((_, sensor) => postTraffic(office, sensor, spanMs));
  await Promise.all([...posts, otherUse(office, editionsADay)]);
}

async function timeToAlert({ server, clock }: Office): Promise<number> {
  const name = String(unvisited.next().value);
  const isRaised = async (): Promise<boolean> => {
    const { results } = await server.call('GET /api/v1/alerts', { size: 5 });
    return results.some(({ subject }) => subject === name);
  };
  return timeMs(async () => {
    await post(server, SENSORS[0] ?? '', queryLog([name], clock.now()), false);
    while (!(await isRaised())) await sleep(20);
  });
}

async function medianOfTurns(measure: (turn: number) => Promise<number>): Promise<number> {
  const times: number[] = [];
  for (let turn = 0; turn < TURNS; turn++) times.push(await measure(turn));
  return median(times);
}

async function measuredHour(office: Office): Promise<Costs> {
  const { server, clock, list } = office;
  await sleep(REST_MS);
  await settle(office);
  const posts: number[] = [];
  for (let count = 0; count < HOUR_MS / POST_MS - 1; count++) {
    clock.skipTo(clock.now() + POST_MS);
    for (const sensor of SENSORS.keys()) posts.push(await postTraffic(office, sensor, POST_MS));
  }
  await settle(office);

  const costs: Costs = new Map([['A post', median(posts)]]);
  costs.set('From post to alert', await medianOfTurns(() => timeToAlert(office)));
  for (const [page, load] of Object.entries(PAGES)) {
    const open = (turn: number) => load({ server, list: list.id, now: clock.now(), turn });
    costs.set(page, await medianOfTurns((turn) => timeMs(() => Promise.all(open(turn)))));
  }
  return costs;
}

async function reportDisk({ server, events }: Office, day: number): Promise<void> {
  const { disk, sources } = await server.call('GET /api/v1/status', {});
  const facts = sources.reduce((sum, { records }) => sum + records, 0);
  const parts = disk.parts.map(({ name, bytes }) => `${name} ${Math.round(bytes / 1024 ** 2)}`);
  const counts = `${events} events, ${facts} facts, ${editions} editions`;
  console.log(`  Day ${day}: ${counts}; in MB, ${parts.join(', ')}`);
  report('  peak memory so far', memoryMb(server.pid, 'VmHWM'), 'MB');
}

/** The last sensor posts once a second until the work has ended. */
async function reportPostsDuring(office: Office, label: string, work: () => Promise<unknown>) {
  await settle(office);
  const posts: number[] = [];
  const ended = timeMs(work);
  do {
    office.clock.skipTo(office.clock.now() + POST_MS);
    posts.push(await postTraffic(office, SENSORS.length - 1, POST_MS));
  } while (!(await Promise.race([ended, sleep(1000, 0)])));
  report(label, (await ended) / 1000, 's');
  report(`  the slowest of ${posts.length} posts meanwhile`, Math.max(...posts), 'ms', 2000);
}

async function reportHoldUps(office: Office): Promise<void> {
  const { server, clock, feeds } = office;
  const { results } = await server.call('GET /api/v1/sources', {});
  const id = results.find(({ name }) => name === SENSORS[1])?.id ?? 0;
  await reportPostsDuring(office, 'The work of a new day', async () => {
    clock.skipTo((dayNumber(clock.now()) + 1) * DAY_MS);
    await sleep(1000);
    await settle(office, 'catch-up');
  });
  await reportPostsDuring(office, 'A new edition of every feed', () => feeds.change(server, 1));
  await reportPostsDuring(office, 'Removing a sensor', async () => {
    await server.call('DELETE /api/v1/sources/:id', { id });
    await settle(office, 'remove-source');
  });
  await reportPostsDuring(office, 'Keeping only 15 days of contacts', async () => {
    await server.call('PUT /api/v1/contacts/retention', { days: 15 });
    await settle(office, 'source-retention');
  });
}

export async function run(): Promise<void> {
  const start = (dayNumber(Date.now()) - DAYS) * DAY_MS;
  const office = await openOffice(start);
  const measured: Costs[] = [];

  for (let day = 1; day <= DAYS; day++) {
    const isMeasured = day === 2 || day === DAYS;
    const end = start + day * DAY_MS - (isMeasured ? 2 * HOUR_MS : 0);
    const pace = isMeasured ? FULL_PACE : OTHER_PACE;
    for (let left = pace.rounds; left > 0; left--) {
      const spanMs = Math.max(60_000, Math.floor((end - office.clock.now()) / left));
      await round(office, spanMs, pace.editions);
    }
    if (day % 7 === 0) await postScan(office);
    if (isMeasured) measured.push(await measuredHour(office));
    if (isMeasured || day % 5 === 0) await reportDisk(office, day);
  }

  const { total } = await office.server.call('GET /api/v1/matches', { size: 1 });
  assert.equal(total, VISITED.length + 2 * TURNS);
  const [early, late] = measured;
  for (const [label, before] of early ?? []) {
    const after = late?.get(label) ?? NaN;
    report(
      `${label}: ${before.toFixed(0)} ms, then ${after.toFixed(0)}`,
      after / before,
      '×',
      GROWTH,
    );
  }
  report('From post to alert, on day 30', late?.get('From post to alert') ?? NaN, 'ms', 2000);
  await reportHoldUps(office);
  report('Peak memory', memoryMb(office.server.pid, 'VmHWM'), 'MB');
  await office.server.stop();
  office.feeds.stop();
}
