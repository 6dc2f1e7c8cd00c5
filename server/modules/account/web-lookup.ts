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

/** These give the tags and the network beside a value in any table, and list none of its records. */
function onlyLabels({ route, input }: Lookup, pageKind: string): boolean {
  if (route === 'GET /pt/v2/enrichment') return input.subdomains === false;
  // The bulk lookup's own rows come from this route.
  if (route === 'POST /api/v1/lookups') return pageKind !== 'bulk';
  return route === 'POST /api/v1/reputation';
}

/**
 * The lookup that a session's call belongs to, or null if it only labels a page's rows. What is
 * asked decides. The page, which the client is free to misstate, only words the history's entry.
 */
export function webLookupOf(lookup: Lookup): WebLookup | null {
  const page = readPage(lookup.page);
  if (page && onlyLabels(lookup, page.kind)) return null;

  const { focus } = lookup;
  const identity = digest(focus.map(identityOf));
  if (page?.subject && digest([identityOf(page.subject)]) === identity) {
    return { identity, focus: [page.subject], context: page.kind };
  }
  return { identity, focus, context: page?.kind === 'bulk' ? 'bulk' : 'lookup' };
}
