// `npm run record-release`: keeps this version's data folder and API for later ones to be tested on.
import { mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { scratchFolder } from '#bench/harness.ts';
import { withServices } from '#server/cli/options.ts';
import { company } from '#server/demo/story.ts';
import { loadDemo } from '#server/modules/demo/demo.ts';
import { hashPassword } from '#server/platform/auth/secrets.ts';
import { createUser, ensureTenant, loadCaller } from '#server/platform/auth/users.ts';
import { writeBackup } from '#server/platform/backup/backup.ts';
import { makeConfig } from '#server/platform/config.ts';
import { openApiDocument } from '#server/platform/http/openapi.ts';
import { version } from '#server/platform/paths.ts';
import { startServer } from '#server/serve.ts';
import { ACCOUNT, filesOf, openRelease } from './releases.ts';

const LOOKUPS = [
  'GET /pt/v2/dns/passive',
  'GET /pt/v2/whois',
  'GET /pt/v2/enrichment',
  'GET /pt/v2/enrichment/subdomains',
  'GET /pt/v2/cards/summary',
  'GET /pt/v2/actions/tags',
  'GET /pt/v2/actions/classification',
];
const LISTS = [
  'GET /api/v1/sources',
  'GET /api/v1/imports',
  'GET /api/v1/tags',
  'GET /api/v1/projects',
  'GET /api/v1/matches',
  'GET /api/v1/machines',
  'GET /api/v1/alerts',
  'GET /api/v1/lists',
  'GET /api/v1/look-alikes',
  'GET /api/v1/attack-surface/findings',
  'GET /api/v1/attack-surface/fixes',
  'GET /pt/v2/articles',
  'GET /v1/globalinventory/search',
];
const questions = [
  ...[company.domain, 'larkspur-login.example'].flatMap((query) =>
    LOOKUPS.map((route) => [route, { query }]),
  ),
  ['GET /pt/v2/dns/passive', { query: '203.0.113.142' }],
  ['GET /pt/v2/dns/search/keyword', { query: 'payroll' }],
  ['GET /api/v1/events', { machine: '10.20.2.37' }],
  ...LISTS.map((route) => [route, {}]),
];

async function populate(services) {
  const db = services.workspace;
  const userId = await createUser(db, {
    tenantId: await ensureTenant(db, company.name),
    email: ACCOUNT.email,
    role: 'admin',
    passwordHash: await hashPassword(ACCOUNT.password),
  });
  await loadDemo(services, await loadCaller(db, userId, 'session'));
}

const files = filesOf(version);
const save = (path, value) => writeFileSync(path, gzipSync(JSON.stringify(value)));
const dataDir = scratchFolder();
await withServices(dataDir, populate);
// Served once, so that the jobs which the demo has queued are done.
const server = await startServer(makeConfig({ dataDir, offline: true }), {
  host: '127.0.0.1',
  port: 0,
});
await server.jobs.settled();
await server.stop();

rmSync(files.folder, { recursive: true, force: true });
mkdirSync(files.folder, { recursive: true });
await writeBackup(dataDir, files.data);
const recordedAt = Date.now();
const expected = await openRelease(files.data, scratchFolder(), questions);
save(files.answers, { recordedAt, questions, expected });
save(files.openApi, openApiDocument('http://spoor.example'));
for (const path of [files.data, files.answers, files.openApi]) {
  console.log(`${path}: ${Math.ceil(statSync(path).size / 1024)} KiB`);
}
