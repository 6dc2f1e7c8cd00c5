// A provider that accepts each connection and never answers must not slow what the page loads.
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { hashPassword } from '#server/platform/auth/secrets.ts';
import { createUser } from '#server/platform/auth/users.ts';
import { openConnection, queryBuilder } from '#server/platform/db/open.ts';
import type { WorkspaceTables } from '#server/platform/db/tables.ts';
import { providers } from '#server/providers/registry.ts';
import { reportLatency, scaled, scratchFolder } from './harness.ts';
import { type BenchServer, serve, spoor } from './spoor.ts';

const NAMES = Math.max(50, scaled(2000));
const PASSWORD = 'a benchmark’s password';
const nameOf = (index: number): string => `shop-${index}.example`;

function storedRecords(): string {
  const lines = Array.from({ length: NAMES }, (_, index) => {
    const record = { rrname: nameOf(index), rrtype: 'A', rdata: `192.0.2.${index % 250}` };
    return JSON.stringify({ ...record, time_first: 1.7e9, time_last: 1.71e9 });
  });
  return lines.join('\n');
}

async function addUser(dataDir: string): Promise<void> {
  const db = queryBuilder<WorkspaceTables>(openConnection(dataDir, 'workspace'));
  const { id: tenantId } = await db.selectFrom('tenants').select('id').executeTakeFirstOrThrow();
  const passwordHash = await hashPassword(PASSWORD);
  await createUser(db, { tenantId, email: 'page@example.com', role: 'analyst', passwordHash });
  await db.destroy();
}

/** Loads a lookup as the dashboard does: by its session, asking the providers beside the table. */
async function pageLoader(server: BenchServer): Promise<(index: number) => Promise<void>> {
  const headers = { 'content-type': 'application/json', origin: server.url, cookie: '' };
  const post = (path: string, body: unknown): Promise<Response> =>
    fetch(server.url + path, { method: 'POST', headers, body: JSON.stringify(body) });
  const session = await post('/api/v1/session', { email: 'page@example.com', password: PASSWORD });
  headers.cookie = session.headers.get('set-cookie')?.split(';')[0] ?? '';

  return async (index) => {
    const query = nameOf(index);
    const [asked, table] = await Promise.all([
      post('/api/v1/answers', { query }),
      fetch(`${server.url}/pt/v2/dns/passive?query=${query}`, { headers }),
    ]);
    await asked.text();
    const { totalRecords } = (await table.json()) as { totalRecords?: number };
    if (!asked.ok || totalRecords !== 1) throw new Error(`The page of ${query} is wrong`);
  };
}

export async function run(): Promise<void> {
  const hanging: Socket[] = [];
  const silent = createServer((socket) => hanging.push(socket.on('error', () => undefined)));
  await once(silent.listen(0, '127.0.0.1'), 'listening');
  const address = `http://127.0.0.1:${(silent.address() as AddressInfo).port}`;
  const pairs = providers.map(({ name }) => `${name}=${address}`);

  const dataDir = scratchFolder();
  const file = join(scratchFolder(), 'records.json');
  writeFileSync(file, storedRecords());
  await spoor('import', file, '--data', dataDir);
  const server = await serve(dataDir, [
    '--allow-outbound=127.0.0.1',
    `--source-addresses=${pairs}`,
  ]);
  await addUser(dataDir);
  const loadPage = await pageLoader(server);

  const target = { calls: NAMES, atMostMs: 100 };
  await reportLatency('Stored data in the page, no provider asked', target, loadPage);
  await server.call('PUT /api/v1/contact', { level: 'third-parties' });
  await reportLatency('Stored data in the page, every provider hung', target, loadPage);
  await sleep(100);
  if (hanging.length < 3) throw new Error('The providers were not asked');

  await server.stop();
  for (const socket of hanging) socket.destroy();
  silent.close();
}
