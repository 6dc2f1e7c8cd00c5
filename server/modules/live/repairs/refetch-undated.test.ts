import { sql } from 'kysely';
import { expect, onTestFinished, test } from 'vitest';
import { mendTimesMigration } from '#server/modules/data/tables.ts';
import { addressKey, nameKey } from '#server/records/keys.ts';
import { RowTable } from '#server/store/ingest/row-table.ts';
import { SPAN } from '#server/store/sightings/model.ts';
import { ensureSource } from '#server/store/sources/sources.ts';
import { answered, startConnected, useProviders } from '#testing/live.ts';
import { mnemonicRecord } from '#testing/stand-ins/replies.ts';
import { refetchUndatedMigration } from './refetch-undated.ts';

test('records that 0.1.0 dated 1970 are kept with no date, and get it once mnemonic may be asked', async () => {
  const { instance, web, admin } = await startConnected({ level: 'stored' });
  onTestFinished(instance.stop);
  const { workspace, sightings } = instance.services;
  const { tenantId } = admin.caller;
  const name = 'old.example.com';
  const { id } = await ensureSource(workspace, { tenantId, name: 'mnemonic', kind: 'provider' });
  const rows = new RowTable();
  for (const address of ['192.0.2.1', '192.0.2.2']) {
    const fact = {
      kind: 'dns',
      subject: nameKey(name),
      attribute: 'A',
      value: addressKey(address),
    };
    rows.add(fact, SPAN, 0, 0, 1, 0);
  }
  const nothingElse = {
    documents: [],
    events: [],
    segments: [],
    references: { types: [], added: 0 },
  };
  await sightings.write({ ...nothingElse, source: id, rows: rows.take() });
  const question = { provider: 'mnemonic', reason: '', priority: 0, anyway: 0, attempts: 1 };
  const answers = [
    { subject: name, state: 'cut-short', answeredAt: 1 },
    { subject: 'deleted.example.com', state: 'found', answeredAt: null },
    { subject: 'sound.example.com', state: 'found', answeredAt: 1 },
  ];
  await workspace
    .insertInto('answers')
    .values(answers.map((answer) => ({ ...question, ...answer, tenantId })))
    .execute();

  for (const migration of [mendTimesMigration, refetchUndatedMigration]) {
    await sql.raw(migration.sql).execute(workspace);
  }
  await instance.settled();
  const stored = (query, user = admin) =>
    user.call('GET /pt/v2/dns/passive', { query, timeout: 0 });
  expect(await stored(name)).toMatchObject({
    firstSeen: null,
    results: [],
    undated: [{ resolve: '192.0.2.1', source: ['mnemonic'] }, { resolve: '192.0.2.2' }],
  });
  expect((await stored('192.0.2.0/24')).undated).toMatchObject([
    { resolve: name },
    { resolve: name },
  ]);
  expect(await stored(name, instance.stranger)).not.toHaveProperty('undated');
  const seen = (query) => admin.call('GET /api/v1/seen', { query });
  for (const query of ['192.0.2.2', '192.0.2.0/24']) {
    expect(await seen(query)).toMatchObject({ seen: 'seen', firstSeen: null });
  }
  expect((await seen('192.0.2.128/25')).seen).not.toBe('seen');
  expect(web.requests).toEqual([]);

  web.serve('/mnemonic/', { body: { count: 1, data: [mnemonicRecord(name, '192.0.2.1')] } });
  await admin.call('PUT /api/v1/contact', { level: 'third-parties', feeds: false });
  await useProviders(admin, ['mnemonic']);
  await workspace
    .updateTable('jobs')
    .set({ runAt: 0 })
    .where('name', '=', 'refetch-undated')
    .execute();
  await answered(instance);
  const asked = web.requests.map(({ path }) => path.split('/').at(-1));
  expect(asked.sort()).toEqual(['deleted.example.com', name]);
  const { results, undated } = await stored(name);
  const firstDay = new Date(mnemonicRecord().createdTimestamp).toISOString().slice(0, 10);
  expect(results).toMatchObject([
    { resolve: '192.0.2.1', firstSeen: expect.stringContaining(firstDay) },
  ]);
  expect(undated).toMatchObject([{ resolve: '192.0.2.2' }]);
});
