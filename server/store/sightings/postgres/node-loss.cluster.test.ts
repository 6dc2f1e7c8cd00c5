import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { expect, onTestFinished, test, vi } from 'vitest';
import { spoor } from '#testing/command.ts';
import { eveReply } from '#testing/dns-lines.ts';
import { newDatabase } from '#testing/engine.ts';
import { nodeUrls } from './nodes.ts';

const NAMES = 6000;
const ROUNDS = 2;

test('an import finishes with exact counts when the node that it writes through is killed', async () => {
  const dataDir = mkdtempSync(join(tmpdir(), 'spoor-cluster-'));
  const url = await newDatabase();
  const survivor = new pg.Client(nodeUrls(url).at(-1));
  await survivor.connect();
  onTestFinished(() => survivor.end().then(() => rmSync(dataDir, { recursive: true })));
  const ask = async (query) => Object.values((await survivor.query(query)).rows[0]).map(Number);
  const until = (query, expected) =>
    vi.waitFor(async () => expect(await ask(query)).toEqual(expected), {
      timeout: 300_000,
      interval: 200,
    });

  await until('select min(array_length(replicas, 1)) from crdb_internal.ranges_no_leases', [3]);
  const input = Array.from({ length: NAMES * ROUNDS }, (_, line) => {
    const host = line % NAMES;
    return eveReply(1_709_290_800 + line, [
      `h${host}.far.example`,
      'A',
      `10.0.${host >> 8}.${host & 255}`,
    ]);
  }).join('');
  const imported = spoor(['import', '-', '--json', '--sightings-url', url, '--data', dataDir], {
    input,
  });

  await until('select least(count(*), 1) from commits', [1]);
  process.kill(Number(process.env.SPOOR_TEST_FIRST_NODE_PID), 'SIGKILL');

  const { status, stdout, stderr } = await imported;
  expect(stderr).toContain('Waiting for the sightings store');
  expect([status, JSON.parse(stdout)]).toMatchObject([0, { read: NAMES * ROUNDS, added: NAMES }]);
  expect(await ask('select count(*), min(count), max(count) from sightings')).toEqual([
    NAMES,
    ROUNDS,
    ROUNDS,
  ]);
});
