import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import { toIsoTime } from '#contract/time.ts';
import {
  addressOf,
  BUSY_ADDRESS,
  BUSY_NAMES,
  MANY_RECORDS,
  manySightings,
  nameOf,
} from './dns-data.ts';
import { cachedFile, report, reportLatency, scaled, scratchFolder } from './harness.ts';
import { type BenchServer, serve, spoor } from './spoor.ts';

const START = 1_709_251_200;
const SCANNED_HOSTS = scaled(40_000);
const PAGES = scaled(20_000);
const PORTS = [22, 80, 443, 3306];
const TRACKER = 'UA-1000000-1';
const TAB = { calls: 200, atMostMs: 100 };

/** Records past the busy address's, each on an address of its own. */
const recordOf = (host: number): number => BUSY_NAMES + host * 4;

/** About 5 kB a host, most of it script output, as from `nmap -A`. */
function scannedHost(host: number): string {
  const methods = '<elem>curve25519-sha256@libssh.org</elem>\n'.repeat(23);
  const ports = PORTS.map(
    (port) => `<port protocol="tcp" portid="${port}"><state state="open" reason="syn-ack"/>
<service name="http" product="Server ${port}" version="1.${host % 50}" method="probed"/>
<script id="algorithms" output="listed"><table>${methods}</table></script></port>`,
  );
  return `<host endtime="${START + host}"><status state="up"/>
<address addr="${addressOf(recordOf(host))}" addrtype="ipv4"/>
<hostnames><hostname name="${nameOf(recordOf(host))}" type="user"/></hostnames>
<ports>${ports.join('')}</ports></host>\n`;
}

function* nmapScan(): Iterable<string> {
  yield `<nmaprun scanner="nmap" start="${START}"><scaninfo protocol="tcp" services="1-65535"/>\n`;
  for (let host = 0; host < SCANNED_HOSTS; host++) yield scannedHost(host);
  yield '<runstats><finished exit="success"/></runstats></nmaprun>\n';
}

/** Sites on the busy address, all with one tracker, one cookie and one script host. */
function* sharedHosting(): Iterable<string> {
  for (let page = 0; page < PAGES; page++) {
    const result = {
      timestamp: toIsoTime((START + page) * 1000),
      url: `https://${nameOf(page)}`,
      input: nameOf(page),
      host: BUSY_ADDRESS,
      failed: false,
      header: { server: 'nginx/1.24.0', set_cookie: 'session=1' },
      body: `${TRACKER} <script src="https://cdn.example.net/site.js"></script>`,
    };
    yield `${JSON.stringify(result)}\n`;
  }
}

async function measureTabs(
  server: BenchServer,
  label: string,
  queryOf: (call: number) => string,
): Promise<void> {
  const page = (call: number) => ({ query: queryOf(call), size: 25 });
  await reportLatency(`${label}: services`, TAB, async (call) => {
    assert.ok((await server.call('GET /pt/v2/services', page(call))).results.length > 0);
  });
  await reportLatency(`${label}: components`, TAB, async (call) => {
    const found = await server.call('GET /pt/v2/host-attributes/components', page(call));
    assert.ok(found.results.length > 0);
  });
  await reportLatency(`${label}: summary counts`, TAB, async (call) => {
    const card = await server.call('GET /pt/v2/cards/summary', { query: queryOf(call) });
    assert.ok(card.data_summary.resolutions?.count);
  });
}

async function measureBusyValues(server: BenchServer): Promise<void> {
  const busy = { query: BUSY_ADDRESS, size: 25 };
  await reportLatency('busy address: trackers', TAB, async () => {
    assert.equal((await server.call('GET /pt/v2/host-attributes/trackers', busy)).totalRecords, 2);
  });
  await reportLatency('busy address: cookies', TAB, async () => {
    const found = await server.call('GET /pt/v2/host-attributes/cookies', busy);
    assert.equal(found.totalRecords, PAGES);
  });
  await reportLatency('busy script host: parents', TAB, async () => {
    const input = { query: 'cdn.example.net', direction: 'parents', size: 25 } as const;
    assert.equal(
      (await server.call('GET /pt/v2/host-attributes/pairs', input)).totalRecords,
      PAGES,
    );
  });
  await reportLatency('busy tracker: its own page', { calls: 30, atMostMs: 1000 }, async () => {
    const input = { value: TRACKER, size: 25 };
    assert.equal(
      (await server.call('GET /pt/v2/trackers/:value/hosts', input)).totalRecords,
      PAGES,
    );
  });
  await reportLatency('25 pivot counts, all of busy values', TAB, async () => {
    const pivots = Array.from(
      { length: 25 },
      () => ({ kind: 'address', value: BUSY_ADDRESS }) as const,
    );
    const { results } = await server.call('POST /api/v1/pivots/counts', { pivots });
    assert.equal(results[0]?.count, Math.min(BUSY_NAMES, 500));
  });
}

async function measureBulk(server: BenchServer): Promise<void> {
  await reportLatency(
    'bulk lookup of 1,000 values',
    { calls: 10, atMostMs: 1000 },
    async (call) => {
      const values = Array.from({ length: 999 }, (_, index) => {
        const record = BUSY_NAMES + (((call * 1000 + index) * 7919) % (MANY_RECORDS - BUSY_NAMES));
        return index % 2 === 0 ? nameOf(record) : addressOf(record);
      });
      const { results } = await server.call('POST /api/v1/lookups', {
        values: [...values, BUSY_ADDRESS],
      });
      assert.ok(results.every(({ resolutions }) => resolutions > 0));
      assert.equal(results.at(-1)?.resolutions, BUSY_NAMES);
    },
  );
}

export async function run(): Promise<void> {
  const dataDir = scratchFolder(await manySightings());
  const scan = await cachedFile('nmap.xml', nmapScan);
  const imported = await spoor('import', scan, '--json', '--data', dataDir);
  assert.equal((JSON.parse(imported.output) as { read: number }).read, SCANNED_HOSTS);
  const size = `${Math.round(statSync(scan).size / 1e6)} MB of nmap XML`;
  report(`${size}: time`, imported.seconds, 's');
  report(`${size}: peak memory`, imported.peakMb, 'MB', 512);
  await spoor('import', await cachedFile('httpx.jsonl', sharedHosting), '--data', dataDir);

  const server = await serve(dataDir);
  const anyRecord = (call: number): number => recordOf((call * 7919) % SCANNED_HOSTS);
  await measureTabs(server, 'an address', (call) => addressOf(anyRecord(call)));
  await measureTabs(server, 'a name', (call) => nameOf(anyRecord(call)));
  await measureTabs(server, 'busy address', () => BUSY_ADDRESS);
  await measureBusyValues(server);
  await measureBulk(server);
  await server.stop();
}
