import { sql } from 'kysely';
import { expect, onTestFinished, test } from 'vitest';
import { readWhois } from '#server/importers/registration/whois.ts';
import { sendRegistration } from '#server/records/registrations/registration-facts.ts';
import { BatchBuilder } from '#server/store/ingest/batch-builder.ts';
import { storeRecords } from '#server/store/ingest/store-records.ts';
import { ensureSource } from '#server/store/sources/sources.ts';
import { startInstance } from '#testing/instance.ts';
import { rereadMigration } from './reread.ts';

const NOTICE = 'Not displayed due to GDPR';
const TIME = '2024-03-01T10:00:00.000Z';

test('an upgrade drops stored redaction notices, and reads stored replies again', async () => {
  const { services, admin, settled, stop } = await startInstance();
  onTestFinished(stop);
  const { registration } = readWhois(
    `Domain: text.example\nRegistrar: Quickname\nCreated: 2015-03-01\nRegistrant:\n  ${NOTICE}`,
  );
  const misread = { ...registration, registered: null, contacts: { registrant: { name: NOTICE } } };
  const sink = new BatchBuilder({ contacts: false, now: Date.now() });
  sendRegistration(sink, misread, Date.parse(TIME));
  sendRegistration(sink, { ...misread, name: 'json.example', rawText: '{}' }, Date.parse(TIME));
  const source = { tenantId: admin.caller.tenantId, name: 'whois', kind: 'provider' };
  await storeRecords(services, await ensureSource(services.workspace, source), sink.take());
  const count = async (query) =>
    (await admin.call('GET /pt/v2/whois/search', { query })).totalRecords;
  expect(await count(NOTICE)).toBe(2);

  await sql.raw(rereadMigration.sql).execute(services.workspace);
  await settled();

  expect([await count(NOTICE), await count('Quickname')]).toEqual([0, 2]);
  for (const [query, registered] of [
    ['text.example', '2015-03-01'],
    ['json.example', null],
  ]) {
    const { results } = await admin.call('GET /pt/v2/whois', { query, history: true, timeout: 0 });
    expect(results).toMatchObject([{ name: 'N/A', dates: { registered }, lastSeen: TIME }]);
  }
});
