import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Input, RouteName } from '#contract/routes.ts';
import { cached, percentile, report, reportLatency, scratchFolder, timeMs } from './harness.ts';
import { type BenchServer, editTimesDuring, memoryMb, serve, spoor } from './spoor.ts';
import {
  cveFile,
  cveId,
  CVES,
  cvesOf,
  DOMAIN,
  FIRST_SCAN,
  HOSTS,
  scanFile,
  scanXml,
} from './surface-data.ts';

const SMALL_SCAN_HOSTS = 50;
const SSH_INSIGHT = 305;

const PAGES: { [Name in RouteName]?: Input<Name> } = {
  'GET /api/v1/attack-surface/summary': {},
  'GET /api/v1/attack-surface/observations': { priority: 'high' },
  'GET /api/v1/attack-surface/fixes': {},
  'GET /api/v1/attack-surface/findings': {},
  'GET /api/v1/attack-surface/changes': { start: '2024-01-01' },
  'GET /pt/v2/attack-surface/insight/:insight': { insight: SSH_INSIGHT },
  'GET /pt/v2/attack-surface/vuln-intel/components': {},
  'GET /pt/v2/attack-surface/vuln-intel/cves': {},
  'GET /pt/v2/attack-surface/vuln-intel/cves/:cve/observations': { cve: cveId(8) },
  'GET /pt/v2/vuln-intel/article/:cve': { cve: cveId(8) },
  'GET /api/v1/cves/exploited': {},
};

async function openFindings(server: BenchServer): Promise<number> {
  return (await server.call('GET /api/v1/attack-surface/findings', { size: 1 })).total;
}

/** Each host has its CVEs, unless it is among the first `upgraded`, and one open SSH port. */
function expectedFindings(upgraded: number): number {
  let findings = HOSTS;
  for (let host = upgraded; host < HOSTS; host++) findings += cvesOf(host);
  return findings;
}

/** The scan and the CVEs, with no seed yet. */
function importedData(): Promise<string> {
  return cached('surface-data', async (dataDir) => {
    await spoor('user', 'add', 'bench@example.com', '--role', 'admin', '--data', dataDir);
    await spoor('import', await scanFile(), '--data', dataDir);
    const { seconds, peakMb } = await spoor('import', await cveFile(), '--data', dataDir);
    report(`Importing ${CVES} CVEs`, seconds, 's');
    report('  peak memory', peakMb, 'MB', 512);
  });
}

export async function run(): Promise<void> {
  const dataDir = scratchFolder(await importedData());
  const server = await serve(dataDir);
  await server.call('POST /api/v1/inventory/seeds', { values: [DOMAIN] });
  const isDone = async (): Promise<boolean> =>
    (await server.call('GET /api/v1/attack-surface/summary', {})).trend.length > 0;

  // Discovery comes first, and has a benchmark of its own.
  while ((await openFindings(server)) === 0) await sleep(100);
  const first = timeMs(async () => {
    while (!(await isDone())) await sleep(500);
  });
  const edits = await editTimesDuring(server, first);
  const findings = await openFindings(server);
  assert.equal(findings, expectedFindings(0));
  const { assets } = await server.call('GET /api/v1/attack-surface/summary', {});
  report(`First evaluation: ${assets} assets, ${findings} findings`, (await first) / 1000, 's', 60);
  report('  peak memory, discovery included', memoryMb(server.pid, 'VmHWM'), 'MB', 512);
  report('  edits meanwhile, p99', percentile(edits, 0.99), 'ms', 100);

  for (const [route, input] of Object.entries(PAGES)) {
    const label = route.replace(/^GET .*?v\d\/(?:attack-surface\/)?/, '');
    await reportLatency(label, { calls: 10, atMostMs: 200 }, () =>
      server.call(route as RouteName, input),
    );
  }

  const board = () => server.call('GET /api/v1/attack-surface/report', {});
  report('The board report', (await timeMs(board)) / 1000, 's');

  const scan = [...scanXml(SMALL_SCAN_HOSTS, FIRST_SCAN + 86_400, '2.0')].join('');
  const headers = { authorization: server.authorization };
  const upload = () =>
    fetch(`${server.url}/api/v1/imports?wait=true`, { method: 'POST', body: scan, headers });
  report(
    `Import and update after a scan of ${SMALL_SCAN_HOSTS} hosts`,
    await timeMs(upload),
    'ms',
    2000,
  );
  assert.equal(await openFindings(server), expectedFindings(SMALL_SCAN_HOSTS));
  await server.stop();

  const scores = join(scratchFolder(), 'epss.csv');
  writeFileSync(scores, `cve,epss\n${cveId(8)},0.9\n`);
  const again = await spoor('import', scores, '--data', dataDir);
  report('Full evaluation after new scores', again.seconds, 's', 60);
  report('  peak memory', again.peakMb, 'MB', 512);
}
