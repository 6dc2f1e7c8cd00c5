import { sql } from 'kysely';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { DAY_MS, toIsoTime } from '#contract/time.ts';
import { newTenant } from '#server/modules/attack-surface/tenant.fixture.ts';
import { runImport } from '#server/modules/data/imports.ts';
import { mendTimesJob } from '#server/modules/data/source-jobs.ts';
import { queueJob } from '#server/platform/jobs/job.ts';
import { catchUp } from '#server/store/followers.ts';
import { startInstance } from '#testing/instance.ts';
import { findAssets, leaf } from '#testing/inventory.ts';
import { SCAN_START } from '#testing/nmap-xml.ts';
import { scanOf } from '#testing/surface.ts';
import { cofLine, watch } from './alerts.fixture.ts';
import { futureAlertsMigration } from './tables.ts';

const FUTURE = Date.now() + 3650 * DAY_MS;
const YESTERDAY = Date.now() - DAY_MS;
const HOST = 'rdp.example.com';

let instance;
beforeAll(async () => (instance = await startInstance()));
afterAll(() => instance.stop());

const scanAt = (time, ports) =>
  scanOf(Math.floor((time - SCAN_START * 1000) / DAY_MS), { [HOST]: ports }).replace(
    '1-1024',
    '1-65535',
  );

/** Stores a file that is dated in the future, as 0.1.0 did. */
async function storeUnchecked({ caller }, text) {
  const clock = vi.spyOn(Date, 'now').mockReturnValue(FUTURE);
  await runImport(instance.services, {
    actor: caller,
    input: { name: 'file', bytes: Buffer.from(text) },
    options: {},
    deferCatchUp: true,
  }).finally(() => clock.mockRestore());
  await catchUp(instance.services);
}

async function upgrade() {
  const { workspace } = instance.services;
  await sql.raw(futureAlertsMigration.sql).execute(workspace);
  await queueJob(workspace, mendTimesJob, null);
  await instance.settled();
}

test('a scan from the future hides no open port, whether it is stored or new', async () => {
  const open = scanAt(YESTERDAY, { 443: 'https', 3389: 'ms-wbt-server' });
  const closed = (time) => scanAt(time, { 443: 'https' });
  const tenant = await newTenant(instance, [['example.com'], open]);
  const lastSeen = async () => (await findAssets(tenant, leaf('name', 'EQ', HOST)))[0].lastSeen;
  const sound = await lastSeen();
  expect(await tenant.statuses()).toEqual([`${HOST} open`]);

  await storeUnchecked(tenant, closed(FUTURE));
  expect(await tenant.statuses()).toEqual([`${HOST} closed`]);
  await upgrade();
  expect([await tenant.statuses(), await lastSeen()]).toEqual([[`${HOST} open`], sound]);

  await expect(tenant.upload(closed(FUTURE - DAY_MS))).rejects.toThrow('in the future');
  expect(await tenant.statuses()).toEqual([`${HOST} open`]);
});

test('a monitor speaks again after a stored record from the future', async () => {
  const { analyst } = instance;
  const seen = (address, time) => cofLine('a.example', 'A', address, toIsoTime(time));
  await analyst.upload(seen('192.0.2.1', YESTERDAY - DAY_MS));
  const project = await watch(instance, analyst, ['a.example']);
  await storeUnchecked(analyst, seen('192.0.2.2', FUTURE));
  await upgrade();

  await analyst.upload(seen('192.0.2.3', YESTERDAY));
  const alerts = await project.alerts();
  expect(alerts.map(({ after }) => after)).toEqual([['192.0.2.3'], ['192.0.2.2']]);
  expect(Date.parse(alerts[1].seenAt)).toBeLessThanOrEqual(Date.now());
});
