// Serves a list as a MISP feed. Each event holds a run of stays, in the order in which they began.
import { setImmediate as letOthersIn } from 'node:timers/promises';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { type EventHead, toFeedEvent, toManifestEntry } from '#server/exports/misp.ts';
import { positionIn, uuidAt } from '#server/exports/stay.ts';
import { admitReader, asUnavailable, whenReady } from '#server/modules/lists/admission.ts';
import type { List } from '#server/modules/lists/lists.ts';
import { noteFetch } from '#server/modules/lists/readers.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { notFound } from '#server/platform/errors.ts';
import type { Services } from '#server/platform/services.ts';
import { readStays, type StayQuery, staysOf } from './stays.ts';

/** Stays are never removed, so one never moves to another event. Changing this would move them. */
const STAYS_AN_EVENT = 2000;

type Request = FastifyRequest<{ Params: { id: string; secret?: string; file: string } }>;

function staysFrom(db: WorkspaceDb, list: List, start: number): StayQuery {
  return staysOf(db, list)
    .where('enteredAt', '>=', start)
    .orderBy('enteredAt')
    .limit(STAYS_AN_EVENT);
}

function describeEvent(list: List, createdAt: number, modifiedAt: number): EventHead {
  const id = uuidAt(list.guid, 'event', createdAt);
  return { id, title: list.name, author: 'Spoor', createdAt, modifiedAt };
}

async function readManifest(db: WorkspaceDb, list: List): Promise<object> {
  const manifest: Record<string, object> = {};
  for (let start = 0; ;) {
    const { first, last, changedAt } = await db
      .selectFrom(staysFrom(db, list, start).select(['enteredAt', 'position']).as('stays'))
      .select(({ fn }) => [
        fn.min<number | null>('enteredAt').as('first'),
        fn.max('enteredAt').as('last'),
        fn.max('position').as('changedAt'),
      ])
      .executeTakeFirstOrThrow();
    if (first === null) return manifest;

    const event = describeEvent(list, first, changedAt);
    manifest[event.id] = toManifestEntry(event);
    start = last + 1;
    await letOthersIn();
  }
}

async function readEvent(db: WorkspaceDb, list: List, file: string): Promise<object> {
  const start = positionIn(list.guid, 'event', file.replace(/\.json$/, ''));
  const stays = start ? await readStays(list, staysFrom(db, list, start)) : [];
  if (!start || stays.length === 0) throw notFound('That file of the feed');

  const changedAt = Math.max(...stays.map(({ position }) => position));
  return toFeedEvent(describeEvent(list, start, changedAt), stays);
}

export function serveMispFeeds(app: FastifyInstance, services: Services): void {
  async function answer(request: Request, reply: FastifyReply): Promise<object> {
    const { id, secret, file } = request.params;
    const list = await whenReady(services, await admitReader(services, request, id, secret));
    reply.header('cache-control', 'private, no-cache');
    if (file !== 'manifest.json') return readEvent(services.workspace, list, file);

    const manifest = await readManifest(services.workspace, list);
    await noteFetch(services, list, request, 'misp');
    return manifest;
  }

  for (const path of ['/blocklists/:id/misp/:file', '/blocklists/:id/:secret/:file']) {
    app.get(path, (request: Request, reply) =>
      answer(request, reply).catch((error) => Promise.reject(asUnavailable(error))),
    );
  }
}
