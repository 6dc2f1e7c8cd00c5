import { TAXII_MEDIA_TYPE } from '#contract/terms/taxii.ts';
import { readTime, toIsoTime } from '#contract/time.ts';
import { COLLECTION_TYPE, isStandardMarking } from '#server/importers/intel/stix/stix-bundle.ts';
import { asObjects, asText, asTexts, type JsonObject } from '#server/lib/json.ts';
import { headerOf, type HttpReply } from '#server/platform/outbound/outbound.ts';
import { jsonObject, requireList, requireOk, unexpected } from '#server/providers/replies.ts';
import { ServiceFault } from '#server/providers/service.ts';
import type { FeedCall } from './feed.ts';

const PAGE_SIZE = '1000';
const CURSOR = 'added_after';
const COLLECTION = /\/collections\/(?:[\da-f-]{36}|[^/]+\/objects)\/?$|\/collections\/[^/]+\/$/i;
const SERVER = /\/(?:taxii2|collections)\/?$/;

/** The address of a collection, or of a server, which is the likeliest mistake for one. */
export function isTaxii(address: string): boolean {
  const [path = ''] = address.split('?');
  return COLLECTION.test(path) || SERVER.test(path);
}

function objectsUrl(address: string): URL {
  const url = new URL(address);
  if (!COLLECTION.test(url.pathname)) {
    const message = 'Give the address of one TAXII collection, which ends in /collections/ID/.';
    throw new ServiceFault('failed', message);
  }
  url.pathname = url.pathname.replace(/(?:\/objects)?\/?$/, '/objects/');
  return url;
}

/** The key is a whole header, or `user:password` for Basic. */
function get({ key, outbound }: FeedCall, url: URL): Promise<HttpReply> {
  const isLogin = /^\S+:/.test(key);
  const authorization = isLogin ? `Basic ${Buffer.from(key).toString('base64')}` : key;
  const headers = { accept: TAXII_MEDIA_TYPE, ...(key && { authorization }) };
  return outbound.http({ url: url.href, headers, slow: true });
}

function readEnvelope(reply: HttpReply) {
  const { objects, more, next, ...rest } = jsonObject(requireOk(reply));
  // An empty page is `{}`. Any other reply without objects is a message, or another resource.
  if (objects === undefined && Object.keys(rest).length > 0) throw unexpected('');
  return { objects: requireList(objects ?? []), more: more === true, next: asText(next) };
}

/** A marking may be defined on any page, or on none, and an indicator must not lose it. */
async function markingsFor(call: FeedCall, objects: JsonObject[], asked: Set<string>) {
  const used = new Set(objects.flatMap((object) => asTexts(object.object_marking_refs)));
  const markings: JsonObject[] = [];
  const remember = (found: JsonObject[]): void => {
    for (const object of found) {
      if (object.type !== 'marking-definition') continue;
      call.marks.set(`marking ${asText(object.id)}`, JSON.stringify(object));
    }
  };

  remember(objects);
  for (const id of [...used].filter((each) => !isStandardMarking(each))) {
    if (!call.marks.has(`marking ${id}`) && !asked.has(id)) {
      asked.add(id);
      const reply = await get(
        call,
        new URL(`${encodeURIComponent(id)}/`, objectsUrl(call.address)),
      );
      // Not every server gives out single objects, but one that is failing may do so later.
      if (reply.status === 429 || reply.status >= 500) requireOk(reply);
      if (reply.status === 200) remember(asObjects(jsonObject(reply).objects));
    }
    const known = call.marks.get(`marking ${id}`);
    if (known) markings.push(JSON.parse(known) as JsonObject);
  }
  return markings;
}

/** Imports, a page at a time, what was added to a TAXII 2.1 collection since the last run. */
export async function runTaxiiFeed(call: FeedCall, name: string): Promise<string | undefined> {
  const url = objectsUrl(call.address);
  const { searchParams: query } = url;
  const cursor = call.marks.get(CURSOR);
  if (cursor) query.set(CURSOR, cursor);
  if (!query.has('limit')) query.set('limit', PAGE_SIZE);
  const [fetched, askedMarkings] = [new Set<string>(), new Set<string>()];
  let remark: string | undefined;

  while (!fetched.has(url.href)) {
    fetched.add(url.href);
    const reply = await get(call, url);
    const { objects, more, next } = readEnvelope(reply);
    if (objects.length > 0) {
      const collection = { type: COLLECTION_TYPE, id: COLLECTION_TYPE, name };
      const all = [collection, ...(await markingsFor(call, objects, askedMarkings)), ...objects];
      const rejection = await call.importPage(Buffer.from(JSON.stringify({ objects: all })));
      remark ??= rejection && `the first rejection: ${rejection}`;
    }

    const last = headerOf(reply, 'x-taxii-date-added-last');
    const lastAt = objects.length > 0 ? readTime(last) : null;
    // The next page may hold objects of the same instant, so a run that fails starts just before.
    if (last && lastAt) call.marks.set(CURSOR, more ? toIsoTime(lastAt - 1) : last);
    if (!more || call.isTrial) return remark;

    if (next) query.set('next', next);
    else if (last) query.set(CURSOR, last);
  }
  throw new ServiceFault(
    'failed',
    'It says that there is more, but gives no way to the next page.',
  );
}
