// Serves lists to firewalls, resolvers and sensors.
import { Readable } from 'node:stream';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { type IndicatorType, tlpLabel } from '#contract/terms/intel.ts';
import { LIST_FORMATS, type ListFormat } from '#contract/terms/lists.ts';
import { FORMATS, policyRules } from '#server/exports/list-formats.ts';
import { keysAbove } from '#server/modules/intel/indicators/keys.ts';
import { clearedValues } from '#server/modules/lookup/judgements.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import { invalid } from '#server/platform/errors.ts';
import { perInstance, type Services } from '#server/platform/services.ts';
import { admitReader, asUnavailable, whenReady } from './admission.ts';
import { placeText } from './building/team-input.ts';
import { entriesOf, inPages } from './entries.ts';
import type { List } from './lists.ts';
import { noteFetch } from './readers.ts';

type Request = FastifyRequest<{
  Params: { id: string; secret?: string };
  Querystring: { format?: string; type?: string };
}>;

interface Wanted {
  format: ListFormat;
  types: readonly IndicatorType[];
}

function readWanted({ query }: Request): Wanted {
  const format = LIST_FORMATS.find((each) => each === (query.format ?? 'domains'));
  if (!format) throw invalid(`The format must be one of ${LIST_FORMATS.join(', ')}.`, 'format');
  const { types, otherTypes = [] } = FORMATS[format];
  if (query.type === undefined) return { format, types };

  const possible = [...types, ...otherTypes];
  const type = possible.find((each) => each === query.type);
  if (!type) {
    throw invalid(`For ${format}, the type must be one of ${possible.join(', ')}.`, 'type');
  }
  return { format, types: [type] };
}

/** A zone blocks all beneath a name, so the cleared names there need rules that let them through. */
async function exceptions(services: Services, { id, tenantId }: List): Promise<string> {
  const names = (await clearedValues(services, tenantId))
    .flatMap((text) => placeText(text) ?? [])
    .filter(({ type }) => type === 'domain');
  const rows = await entriesOf(services.workspace, id)
    .select('key')
    .where(
      oneOf(
        'key',
        names.flatMap(({ key }) => [key, ...keysAbove(key, [])]),
      ),
    )
    .where((where) => where.and({ type: 'domain', isListed: 1 }))
    .execute();
  const listed = new Set(rows.map(({ key }) => key));
  return names
    .filter(({ key }) => !listed.has(key) && keysAbove(key, []).some((above) => listed.has(above)))
    .flatMap(({ value }) => policyRules(value, 'rpz-passthru.') ?? [])
    .map((rules) => `${rules}\n`)
    .join('');
}

/** The whole body is made before its first byte is sent, so that any failure can be a 503. */
async function render(services: Services, list: List, { format, types }: Wanted) {
  const { head, write } = FORMATS[format];
  const pieces = [Buffer.from(head?.(list.revision) ?? '')];
  const entries = entriesOf(services.workspace, list.id)
    .select(['key', 'value', 'type'])
    .where('isListed', '=', 1)
    .where('type', 'in', types);

  // The URLs of one host are neighbours, and may differ only in what the format leaves out.
  const ofHost = new Set<string>();
  let host = '';
  for await (const page of inPages(entries)) {
    let text = '';
    for (const entry of page) {
      if (entry.key !== host) ofHost.clear();
      host = entry.key;
      const lines = write(entry);
      if (lines === null || ofHost.has(lines)) continue;
      if (entry.type === 'url') ofHost.add(lines);
      text += `${lines}\n`;
    }
    pieces.push(Buffer.from(text));
  }
  if (format === 'rpz' && types.includes('domain')) {
    pieces.push(Buffer.from(await exceptions(services, list)));
  }
  return pieces.filter(({ length }) => length > 0);
}

const rendering = perInstance(() => new Map<string, Promise<Buffer[]>>());

/** Readers that ask at the same time share one body. */
function renderOnce(services: Services, list: List, wanted: Wanted, tag: string) {
  const underWay = rendering(services);
  const body =
    underWay.get(tag) ?? render(services, list, wanted).finally(() => underWay.delete(tag));
  underWay.set(tag, body);
  return body;
}

async function answer(services: Services, request: Request, reply: FastifyReply): Promise<void> {
  const admitted = await admitReader(services, request, request.params.id, request.params.secret);
  const wanted = readWanted(request);
  const list = await whenReady(services, admitted);

  const etag = `"${[list.id, list.revision, wanted.format, request.query.type ?? 'all'].join('-')}"`;
  const known = request.headers['if-none-match']
    ?.split(',')
    .map((tag) => tag.trim().replace(/^W\//, ''));
  const pieces = known?.includes(etag) ? null : await renderOnce(services, list, wanted, etag);

  reply.headers({ etag, 'cache-control': 'private, no-cache' });
  if (list.summary.tlp) reply.header('x-tlp', tlpLabel(list.summary.tlp));
  if (pieces) {
    reply.header(
      'content-length',
      pieces.reduce((sum, { length }) => sum + length, 0),
    );
    await reply
      .type('text/plain; charset=utf-8')
      .send(Readable.from(pieces, { objectMode: false }));
  } else {
    await reply.status(304).send();
  }
  await noteFetch(services, list, request, wanted.format);
}

export function serveLists(app: FastifyInstance, services: Services): void {
  async function handler(request: Request, reply: FastifyReply): Promise<FastifyReply> {
    try {
      await answer(services, request, reply);
      return reply;
    } catch (error) {
      throw asUnavailable(error);
    }
  }
  app.get('/blocklists/:id', handler);
  app.get('/blocklists/:id/:secret', handler);
}
