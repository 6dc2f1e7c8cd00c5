import { withLock } from '#server/platform/db/lock.ts';
import { chunksOf } from '#server/platform/db/sql.ts';
import type { JobDefinition } from '#server/platform/jobs/job.ts';
import type { Services } from '#server/platform/services.ts';
import type { Fact } from '#server/records/fact.ts';
import { type Key, nameKey } from '#server/records/keys.ts';
import { requestCatchUp } from '#server/store/followers.ts';
import { BatchBuilder } from '#server/store/ingest/batch-builder.ts';
import { storeRecords } from '#server/store/ingest/store-records.ts';
import type { Row } from '#server/store/sightings/model.ts';
import { allSources, type Source } from '#server/store/sources/sources.ts';

const idOf = ({ subject, attribute, value }: Fact): string => [subject, attribute, value].join(' ');
const reversed = (row: Row): Row => ({ ...row, subject: row.value, value: row.subject });

/** Replies were stored backwards unless they held an address or a mail server, which showed the swap. */
async function backwardRows(services: Services, source: Source, asked: Key[]): Promise<Row[]> {
  async function rowsOf(
    side: 'subject' | 'value',
    names: Key[],
    attributes: string[],
  ): Promise<Row[]> {
    const rows: Row[] = [];
    for (const keys of chunksOf(names)) {
      const selection = { sources: [source.id], kinds: ['dns'] as const, side, keys, attributes };
      for await (const page of services.sightings.scan(selection)) rows.push(...page);
    }
    return rows;
  }

  const telling = await rowsOf('subject', asked, ['A', 'AAAA', 'MX']);
  const sound = new Set(telling.map(({ subject }) => subject));
  const unsound = asked.filter((name) => !sound.has(name));
  const rows = [
    ...(await rowsOf('subject', unsound, ['CNAME', 'NS'])),
    ...(await rowsOf('value', unsound, ['CNAME', 'NS'])),
  ];
  // The reply about a record's other end may have stored it the right way round as well.
  const isRight = (row: Row): boolean =>
    sound.has(row.attribute === 'NS' ? row.subject : row.value);
  return [...new Map(rows.filter((row) => !isRight(row)).map((row) => [idOf(row), row])).values()];
}

async function mendSource(services: Services, source: Source, before: number): Promise<void> {
  const { workspace, sightings } = services;
  const answers = await workspace
    .selectFrom('answers')
    .select('subject')
    .where((where) => where.and({ tenantId: source.tenantId, provider: 'circl' }))
    .where('succeededAt', '<', before)
    .execute();
  const asked = answers.flatMap(({ subject }) => nameKey(subject) ?? []);
  const rows = await backwardRows(services, source, asked);
  if (rows.length === 0) return;

  const sink = new BatchBuilder({ contacts: false, now: Date.now() });
  for (const row of rows) sink.span(reversed(row));
  await sightings.removeFacts(source.id, rows);
  await storeRecords(services, source, sink.take());
}

/** Runs once after an upgrade from 0.1.0, and turns CIRCL's backward records round. */
export const mendCirclJob: JobDefinition<{ before: number }> = {
  name: 'mend-circl',
  lane: 'answers',
  async run(services, { before }) {
    const { workspace, config } = services;
    for (const source of await allSources(workspace)) {
      if (source.name !== 'circl') continue;
      await withLock(config.dataDir, 'import', () => mendSource(services, source, before));
      // A second run would otherwise turn the records back.
      await workspace
        .updateTable('answers')
        .set({ succeededAt: before })
        .where((where) => where.and({ tenantId: source.tenantId, provider: 'circl' }))
        .where('succeededAt', '<', before)
        .execute();
    }
    await requestCatchUp(workspace);
  },
};
