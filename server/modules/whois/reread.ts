import { isDeepStrictEqual } from 'node:util';
import { withoutPlaceholders } from '#server/importers/registration/contact.ts';
import { readWhois } from '#server/importers/registration/whois.ts';
import { withLock } from '#server/platform/db/lock.ts';
import type { Migration } from '#server/platform/db/migrate.ts';
import type { JobDefinition } from '#server/platform/jobs/job.ts';
import type { Services } from '#server/platform/services.ts';
import type { Fact } from '#server/records/fact.ts';
import type { Key } from '#server/records/keys.ts';
import { registrationFacts } from '#server/records/registrations/registration-facts.ts';
import type { Registration } from '#server/records/registrations/registration.ts';
import { requestCatchUp } from '#server/store/followers.ts';
import { BatchBuilder } from '#server/store/ingest/batch-builder.ts';
import { storeRecords } from '#server/store/ingest/store-records.ts';
import type { StoredDocument } from '#server/store/sightings/model.ts';
import { allSources, type Source } from '#server/store/sources/sources.ts';

const PAGE = 2000;
const LAST_KEY = '\u{10ffff}' as Key;

const idOf = ({ subject, attribute, value }: Fact): string => [subject, attribute, value].join(' ');

function reread(stored: Registration): Registration {
  const isRdap = stored.rawText.startsWith('{');
  const reply = isRdap ? null : readWhois(stored.rawText, stored.name);
  const isSame = reply?.outcome === 'found' && reply.registration.name === stored.name;
  return isSame
    ? { ...stored, ...reply.registration, rawText: stored.rawText }
    : { ...stored, contacts: withoutPlaceholders(stored.contacts) };
}

/** `documents` are all that the source holds for their keys. */
async function mend(
  services: Services,
  source: Source,
  documents: StoredDocument<Registration>[],
): Promise<void> {
  const read = documents.map((stored) => ({ stored, body: reread(stored.body) }));
  const changed = read.filter(({ stored, body }) => !isDeepStrictEqual(stored.body, body));
  if (changed.length === 0) return;

  const before = documents.flatMap(({ body }) => registrationFacts(body));
  const held = new Map(before.map((fact) => [idOf(fact), fact]));
  const sink = new BatchBuilder({ contacts: false, now: Date.now() });
  for (const { stored, body } of changed) {
    const added = registrationFacts(body).filter((fact) => !held.has(idOf(fact)));
    for (const time of new Set([stored.firstSeen, stored.lastSeen])) {
      sink.document({ kind: stored.kind, key: stored.key, time, body });
      for (const fact of added) sink.sighting({ ...fact, time });
    }
  }
  // The new records go in first, so that an interruption loses nothing.
  await storeRecords(services, source, sink.take());

  for (const fact of read.flatMap(({ body }) => registrationFacts(body))) held.delete(idOf(fact));
  const replaced = changed.map(({ stored }) => stored);
  await services.sightings.removeFacts(source.id, [...held.values()], replaced);
}

async function rereadSource(services: Services, source: Source): Promise<void> {
  const { sightings } = services;
  const selection = { kind: 'registration', sources: [source.id] };
  for (let from = '' as Key; ;) {
    const page = await sightings.documents({
      ...selection,
      keys: { from, to: LAST_KEY },
      limit: PAGE,
    });
    const to = page.at(-1)?.key;
    if (!to) return;
    // The page may end among the versions of one key.
    await mend(services, source, await sightings.documents({ ...selection, keys: { from, to } }));
    from = `${to}\u0001` as Key;
  }
}

/** Runs once after an upgrade from 0.1.0, which misread some replies and kept redaction notices. */
export const rereadJob: JobDefinition<null> = {
  name: 'reread-registrations',
  lane: 'answers',
  async run(services) {
    for (const source of await allSources(services.workspace)) {
      await withLock(services.config.dataDir, 'import', () => rereadSource(services, source));
    }
    await requestCatchUp(services.workspace);
  },
};

export const rereadMigration: Migration = {
  database: 'workspace',
  name: '0600-reread-registrations',
  sql: `
    insert into jobs (name, payload, state, runAt)
    select 'reread-registrations', 'null', 'queued', 0 where exists (select 1 from sources);
  `,
};
