import assert from 'node:assert/strict';
import type { Input } from '#contract/routes.ts';
import { report, reportLatency, scaled, scratchFolder, timeMs } from './harness.ts';
import { type BenchServer, serve } from './spoor.ts';

const BATCH = scaled(10_000);
const BATCHES = 10;
const TOTAL = BATCH * BATCHES;
const TARGET = { calls: 20, atMostMs: 200 };
const ARTIFACTS = 'GET /api/v1/projects/:project/artifacts';

/** Every other one is an address. The names are in no order, as real ones are. */
function queryOf(index: number): string {
  if (index % 2 === 0) return `10.${index >> 16}.${(index >> 8) & 255}.${index & 255}`;
  return `${((index * 7919) % 10_007).toString(36)}.site-${index}.example`;
}

/** Returns how long the slowest call took. A tenth are monitored, and a tenth have each tag. */
async function fill(server: BenchServer, project: string): Promise<number> {
  const times: number[] = [];
  for (let start = 0; start < TOTAL; start += BATCH) {
    const artifacts = Array.from({ length: BATCH }, (_, offset) => start + offset).map((index) => {
      return {
        project,
        query: queryOf(index),
        tags: [`tag-${index % 10}`],
        monitor: index % 10 === 0,
      };
    });
    const add = async (): Promise<void> => {
      const answer = await server.call('PUT /pt/v2/artifact/bulk', { artifacts });
      assert.equal(Object.values(answer).filter(({ success }) => success).length, BATCH);
    };
    times.push(await timeMs(add));
  }
  return Math.max(...times);
}

export async function run(): Promise<void> {
  const server = await serve(scratchFolder());
  const { guid: project } = await server.call('PUT /pt/v2/project', { name: 'Large' });
  report(
    `Create ${BATCH} artifacts in one call, slowest of ${BATCHES}`,
    await fill(server, project),
    'ms',
    2000,
  );
  const queries = Array.from({ length: BATCH }, (_, index) => queryOf(index));
  await server.call('POST /pt/v2/actions/bulk/classification', {
    queries,
    classification: 'malicious',
  });

  await reportLatency(`Open a project of ${TOTAL}`, TARGET, async () => {
    assert.equal(
      (await server.call('GET /api/v1/projects/:project', { project })).artifacts,
      TOTAL,
    );
    await server.call('GET /api/v1/projects/:project/artifact-tags', { project });
    assert.equal((await server.call(ARTIFACTS, { project })).results[0]?.query, queryOf(TOTAL - 1));
  });

  const middle = Math.floor(TOTAL / 50);
  const views: [label: string, input: Partial<Input<typeof ARTIFACTS>>, total: number][] = [
    ['Sort by value, middle page', { sort: 'query', page: middle }, TOTAL],
    ['Sort by type', { sort: 'type' }, TOTAL],
    ['Sort by creator, middle page', { sort: 'creator', page: middle }, TOTAL],
    ['Sort by monitor, middle page', { sort: 'monitor', page: middle }, TOTAL],
    ['Filter by text', { filter: '.site-11.' }, 1],
    ['Filter by type, sorted by value', { type: ['ip'], sort: 'query' }, TOTAL / 2],
    ['Filter by tag', { tag: 'tag-3' }, TOTAL / 10],
    ['Filter by monitor', { monitor: true }, TOTAL / 10],
    ['Filter by classification', { classification: 'malicious' }, BATCH],
    ['Filter to the unclassified', { classification: 'none' }, TOTAL - BATCH],
  ];
  for (const [label, input, total] of views) {
    await reportLatency(label, TARGET, async () => {
      assert.equal((await server.call(ARTIFACTS, { ...input, project })).total, total);
    });
  }
  await server.stop();
}
