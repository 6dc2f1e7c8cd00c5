import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { scaled, timeMs } from '#bench/harness.ts';
import { HOUR_MS } from '#contract/time.ts';
import { DATABASES } from '#server/platform/db/open.ts';
import { addAdmin, spawnServer } from '#testing/command.ts';
import { scratchFolder } from '#testing/scratch.ts';
import { dnsLog, printFigures, readRows, seededRandom } from './support.ts';

const KILLS = scaled(100);
/** Large enough to be parsed in a thread and written in two batches. */
const LOG = dnsLog(150_000, 1000);
/** A restarted server imports more slowly, and some kills should come after the end. */
const LATEST_KILL = 1.6;

/** Tags one name after another until the server is gone, and returns those acknowledged. */
async function editUntilKilled(admin, tag) {
  const acknowledged = [];
  for (;;) {
    const query = `host-${acknowledged.length}.${tag}.example`;
    const reply = await admin
      .request('POST /pt/v2/actions/tags', { query, tags: [tag] })
      .catch(() => null);
    if (!reply) return acknowledged;
    expect(reply.status, reply.text).toBe(200);
    acknowledged.push(query);
  }
}

async function lostEdits(admin, tag, acknowledged) {
  const { results } = await admin.call('GET /pt/v2/actions/tags/search', { query: tag });
  const stored = new Set(results.map(({ focus }) => focus));
  return acknowledged.filter((name) => !stored.has(name));
}

/** Every stored row of a source, with its counts and times, its own total, and its events by day. */
function contentOf(dataDir, name) {
  const [{ id }] = readRows(dataDir, 'workspace', 'select id from sources where name = ?', name);
  const rows = readRows(dataDir, 'sightings', 'select * from sightings where source = ?', id);
  const totals = readRows(
    dataDir,
    'sightings',
    'select records from sourceTotals where source = ?',
    id,
  );
  const [{ indexed }] = readRows(
    dataDir,
    'sightings',
    'select count(lastSeen) as indexed from sightingsByValue where source = ?',
    id,
  );
  expect(indexed, 'rows that can be found by their value').toBe(rows.length);
  const events = readRows(
    dataDir,
    'sightings',
    `select day, sum(count), min(firstSeen), max(lastSeen) from eventBlocks
    where source = ? group by day`,
    id,
  );
  return { totals, events, rows: rows.map((row) => JSON.stringify({ ...row, source: 0 })).sort() };
}

test(`${KILLS} kills during edits and imports lose nothing`, { timeout: HOUR_MS }, async () => {
  const dataDir = scratchFolder();
  const adminOf = await addAdmin(dataDir);
  let server = await spawnServer(dataDir, ['--offline']);
  onTestFinished(() => server.kill());

  await adminOf(server).upload(LOG, { source: 'clean' });
  const clean = contentOf(dataDir, 'clean');
  expect(clean.rows.length).toBeGreaterThanOrEqual(1000);
  expect(clean.events).not.toEqual([]);
  const importMs = await timeMs(() => adminOf(server).upload(LOG, { source: 'timed' }));

  const random = seededRandom(1);
  const editsByRound = new Map();
  let importsCut = 0;
  for (let kill = 1; kill <= KILLS; kill++) {
    const round = `round-${kill}`;
    const importing = adminOf(server)
      .upload(LOG, { source: round })
      .catch(() => importsCut++);
    const editing = editUntilKilled(adminOf(server), round);
    await sleep(random() * importMs * LATEST_KILL);
    await server.kill('SIGKILL');
    await importing;
    editsByRound.set(round, await editing);

    server = await spawnServer(dataDir, ['--offline']);
    expect(await lostEdits(adminOf(server), round, editsByRound.get(round))).toEqual([]);
    await adminOf(server).upload(LOG, { source: round });
    expect(contentOf(dataDir, round), round).toEqual(clean);
    for (const name of DATABASES) {
      expect(readRows(dataDir, name, 'pragma integrity_check')).toEqual([
        { integrity_check: 'ok' },
      ]);
    }
  }

  const lost = [];
  for (const [round, edits] of editsByRound) {
    lost.push(...(await lostEdits(adminOf(server), round, edits)));
  }
  expect(lost).toEqual([]);
  const edits = [...editsByRound.values()].flat().length;
  expect(Math.min(edits, importsCut)).toBeGreaterThan(0);
  printFigures('Kills', {
    'Kills, each followed by an integrity check and a repeated import': KILLS,
    'Of those, before the import had answered': importsCut,
    'Edits acknowledged, and found afterwards': edits,
    'Edits lost': lost.length,
    'Rows of a clean import, which each repeated one equalled': clean.rows.length,
  });
});
