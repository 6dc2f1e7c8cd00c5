import { createHash } from 'node:crypto';
import { refang } from '#contract/values/defang.ts';
import { readValue } from '#contract/values/values.ts';
import type { Lookup } from '#server/platform/module.ts';

/** The value or keyword in its one spelling, as the history holds it. */
export function normalFocus(text: string): string {
  return readValue(text)?.text ?? refang(text).trim();
}

function decode(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}

interface WebLookup {
  /** Alike for all calls that belong to one lookup. */
  identity: string;
  focus: string[];
  context: string;
}

/** The tabs of a URL's page ask about its host. */
function identityOf(text: string): string {
  const value = readValue(text);
  return value?.type === 'url' ? value.host : normalFocus(text).toLowerCase();
}

/** A bulk lookup's values are too many to keep for the length of a visit. */
function digest(texts: string[]): string {
  return createHash('sha256').update(JSON.stringify(texts)).digest('base64');
}

/** What kind of page of the dashboard this is, and the value that it is about, if any. */
function readPage(page: string | undefined): { kind: string; subject: string | null } | null {
  if (!page || !URL.canParse(page)) return null;
  const { pathname, searchParams: params } = new URL(page);
  const [, kind = '', ...rest] = pathname.split('/');
  if (kind === 'lookup') return { kind, subject: decode(rest.join('/')) };
  if (kind === 'pivot') return { kind, subject: params.get('value') };
  return { kind, subject: kind === 'search' ? params.get('query') : null };
}

/** These give the score, the counts and the network beside a value, and list none of its records. */
const LABEL_ROUTES = new Set([
  'POST /api/v1/reputation',
  'POST /api/v1/pivots/counts',
  'POST /api/v1/graph',
  'POST /api/v1/graph/relations',
]);

export function onlyLabels({ route, input }: Lookup): boolean {
  return route === 'GET /pt/v2/enrichment' ? input.subdomains === false : LABEL_ROUTES.has(route);
}

/**
 * The lookup that a session's call belongs to. What is asked decides. The page, which the client
 * is free to misstate, only words the history's entry.
 */
export function webLookupOf(lookup: Lookup): WebLookup {
  const page = readPage(lookup.page);
  const { focus } = lookup;
  const identity = digest(focus.map(identityOf));
  if (page?.subject && digest([identityOf(page.subject)]) === identity) {
    return { identity, focus: [page.subject], context: page.kind };
  }
  return { identity, focus, context: page?.kind === 'bulk' ? 'bulk' : 'lookup' };
}
