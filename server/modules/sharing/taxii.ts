// A read-only TAXII 2.1 server with one API root, whose collections are the caller's lists.
import { STATUS_CODES } from 'node:http';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { STIX_MEDIA_TYPE, TAXII_MEDIA_TYPE, TAXII_ROOT } from '#contract/terms/taxii.ts';
import { toIsoTime } from '#contract/time.ts';
import {
  admitReader,
  admitUser,
  asUnavailable,
  whenReady,
} from '#server/modules/lists/admission.ts';
import { type List, selectLists } from '#server/modules/lists/lists.ts';
import { noteFetch } from '#server/modules/lists/readers.ts';
import { forbidden, notFound } from '#server/platform/errors.ts';
import { STATUS } from '#server/platform/http/failures.ts';
import { basicCredentials } from '#server/platform/http/identify.ts';
import type { Services } from '#server/platform/services.ts';
import { type Added, type Query, readFilter, readPage } from './taxii-objects.ts';

type Request = FastifyRequest<{ Params: { id: string; object?: string }; Querystring: Query }>;
/** What the reply calls its items, and how it gives each. */
type View = [field: string, show: (added: Added) => unknown];

const NOT_ACCEPTABLE = 406;
const ACCEPTED = /^(?:\*\/\*|application\/(?:\*|json|(?:taxii|stix)\+json))(?:;|$)/i;
const OTHER_VERSION = /;version=(?!"?2\.1\b)/i;
const COLLECTION = `${TAXII_ROOT}collections/:id`;

/** TAXII gives the date added to the microsecond. */
const toDateAdded = (time: number): string => toIsoTime(time).replace('Z', '000Z');

const OBJECTS: View = ['objects', ({ object }) => object];
const VERSIONS: View = ['versions', ({ version }) => toIsoTime(version)];
const MANIFEST: View = [
  'objects',
  ({ object, addedAt, version }) => ({
    id: object.id,
    date_added: toDateAdded(addedAt),
    version: toIsoTime(version),
    media_type: STIX_MEDIA_TYPE,
  }),
];

function isAcceptable({ headers }: FastifyRequest): boolean {
  const ranges = (headers.accept || '*/*').replaceAll(' ', '').split(',');
  return ranges.some((range) => ACCEPTED.test(range) && !OTHER_VERSION.test(range));
}

/** As bytes, since Fastify would add a charset to the type and some clients compare it whole. */
function send(reply: FastifyReply, body: object): FastifyReply {
  reply.headers({ 'content-type': TAXII_MEDIA_TYPE, 'cache-control': 'private, no-cache' });
  return reply.send(Buffer.from(JSON.stringify(body)));
}

function refuse(reply: FastifyReply, status: number, description: string): FastifyReply {
  const error = { title: STATUS_CODES[status], description, http_status: String(status) };
  return send(reply.status(status), error);
}

function sendError(error: unknown, _request: FastifyRequest, reply: FastifyReply): void {
  const { code, message, details } = asUnavailable(error);
  if (code === 'unauthenticated') reply.header('www-authenticate', 'Basic realm="Spoor"');
  if (details.retryAfterSeconds) reply.header('retry-after', details.retryAfterSeconds);
  void refuse(reply, STATUS[code], message);
}

/** A user reads all the lists of their organization. A list's id and secret read only that one. */
async function readableLists(services: Services, request: FastifyRequest): Promise<List[]> {
  const credentials = basicCredentials(request);
  if (credentials && !credentials.username.includes('@')) {
    const [list] = await selectLists(services.workspace, { guid: credentials.username });
    if (list) return [await admitReader(services, request, list.guid, credentials.secret)];
  }
  const { tenantId } = await admitUser(services, request);
  return selectLists(services.workspace, { tenantId });
}

function toCollection({ guid, name }: List): object {
  return {
    id: guid,
    title: name,
    can_read: true,
    can_write: false,
    media_types: [STIX_MEDIA_TYPE],
  };
}

function routes(app: FastifyInstance, services: Services): void {
  type Answer = (lists: List[], request: Request, reply: FastifyReply) => object | Promise<object>;

  const admitted = (answer: Answer) => async (request: Request, reply: FastifyReply) => {
    const lists = await readableLists(services, request);
    if (isAcceptable(request)) return send(reply, await answer(lists, request, reply));
    return refuse(reply, NOT_ACCEPTABLE, `This server answers only in ${TAXII_MEDIA_TYPE}.`);
  };

  function named(lists: List[], { params }: Request): List {
    const list = lists.find(({ guid }) => guid === params.id.toLowerCase());
    if (!list) throw notFound('The collection');
    return list;
  }

  function page([field, show]: View): Answer {
    return async (lists, request, reply) => {
      const filter = readFilter(request.query);
      const list = await whenReady(services, named(lists, request));
      const { object } = request.params;
      if (object) {
        filter.ids = [object];
        const known = await readPage(services.workspace, list, readFilter({ 'match[id]': object }));
        if (known.items.length === 0) throw notFound('The object');
      }

      const { items, more } = await readPage(services.workspace, list, filter);
      if (!object) await noteFetch(services, list, request, 'taxii');
      const [first, last] = [items[0], items.at(-1)];
      if (!first || !last) return {};

      reply.header('x-taxii-date-added-first', toDateAdded(first.addedAt));
      reply.header('x-taxii-date-added-last', toDateAdded(last.addedAt));
      return { more, next: more ? String(last.addedAt) : undefined, [field]: items.map(show) };
    };
  }

  // The address is known only once the server listens.
  const root = () => services.config.baseUrl + TAXII_ROOT;
  const answers: Record<string, Answer> = {
    '/taxii2/': () => ({ title: 'Spoor', default: root(), api_roots: [root()] }),
    // The length must be above zero, although nothing can be added.
    [TAXII_ROOT]: () => ({ title: 'Lists', versions: [TAXII_MEDIA_TYPE], max_content_length: 1 }),
    [`${TAXII_ROOT}collections/`]: (lists) =>
      lists.length > 0 ? { collections: lists.map(toCollection) } : {},
    [COLLECTION]: (lists, request) => toCollection(named(lists, request)),
    [`${COLLECTION}/manifest`]: page(MANIFEST),
    [`${COLLECTION}/objects`]: page(OBJECTS),
    [`${COLLECTION}/objects/:object`]: page(OBJECTS),
    [`${COLLECTION}/objects/:object/versions`]: page(VERSIONS),
  };
  for (const [path, answer] of Object.entries(answers)) app.get(path, admitted(answer));

  app.all(
    '/taxii2/*',
    admitted((_lists, { method }) => {
      if (method === 'GET' || method === 'HEAD') throw notFound('That TAXII resource');
      throw forbidden('These collections are read-only.');
    }),
  );
}

export function serveTaxii(app: FastifyInstance, services: Services): void {
  void app.register(async (scope) => {
    scope.setErrorHandler(sendError);
    routes(scope, services);
  });
}
