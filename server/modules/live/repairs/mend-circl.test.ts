import { sql } from 'kysely';
import { expect, onTestFinished, test } from 'vitest';
import { misreadAnswersMigration } from '#server/modules/live/tables.ts';
import { startInstance } from '#testing/instance.ts';
import { storedDns } from '#testing/live.ts';
import { circlRecord } from '#testing/stand-ins/replies.ts';
import { mendCirclJob } from './mend-circl.ts';

test('an upgrade turns CIRCL’s backward records round, once, and reopens misread answers', async () => {
  const { services, admin, settled, stop } = await startInstance();
  onTestFinished(stop);
  const { workspace } = services;
  const stored = [
    // From the replies about www, cdn and shop, which held only CNAMEs.
    ['cdn.a.example', 'www.a.example', 'CNAME'],
    ['edge.a.example', 'cdn.a.example', 'CNAME'],
    ['host.a.example', 'shop.a.example', 'CNAME'],
    // From the reply about host, which held an address too.
    ['host.a.example', '192.0.2.1', 'A'],
    ['shop.a.example', 'host.a.example', 'CNAME'],
  ];
  await admin.upload(stored.map((record) => `${circlRecord(...record)}\n`).join(''), {
    source: 'circl',
  });
  const answer = {
    tenantId: admin.caller.tenantId,
    priority: 0,
    anyway: 0,
    reason: '',
    attempts: 1,
  };
  const times = { answeredAt: Date.now(), succeededAt: Date.now() };
  const answers = [
    ...['www', 'cdn', 'shop', 'host'].map((label) => ['circl', `${label}.a.example`, 'found']),
    ['mnemonic', 'a.example', 'found'],
    ['urlscan', 'a.example', 'empty'],
  ].map(([provider, subject, state]) => ({ ...answer, ...times, provider, subject, state }));
  await workspace.insertInto('answers').values(answers).execute();

  for (const statement of misreadAnswersMigration.sql.split(';').slice(0, -1)) {
    await sql.raw(statement).execute(workspace);
  }
  await settled();
  const job = workspace.selectFrom('jobs').select('payload').where('name', '=', mendCirclJob.name);
  await mendCirclJob.run(services, JSON.parse((await job.executeTakeFirst()).payload));

  const aliasOf = async (label) =>
    (await storedDns(admin, `${label}.a.example`)).filter((line) => line.startsWith('CNAME'));
  expect(await Promise.all(['www', 'cdn', 'edge', 'shop', 'host'].map(aliasOf))).toEqual([
    ['CNAME cdn.a.example'],
    ['CNAME edge.a.example'],
    [],
    ['CNAME host.a.example'],
    [],
  ]);
  const left = workspace.selectFrom('answers').select(['provider', 'state', 'answeredAt']);
  expect(await left.where('subject', '=', 'a.example').orderBy('provider').execute()).toEqual([
    { provider: 'mnemonic', state: 'found', answeredAt: null },
    { provider: 'urlscan', state: 'cut-short', answeredAt: null },
  ]);
});
