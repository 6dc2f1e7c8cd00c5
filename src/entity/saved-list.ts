import { pages, withQuery } from '#contract/pages.ts';
import { readStored, writeStored } from '#src/ui/stored.ts';

/** Servers and proxies refuse much longer addresses. */
const LONGEST_LINK = 4000;
const LONG_LIST = 'bulk-list';

/** The page for these values. A list too long for a link is kept in this browser instead. */
export function pageOfList(values: readonly string[]): string {
  const text = values.join('\n');
  const link = withQuery(pages.bulkLookup(), { values: text });
  if (link.length <= LONGEST_LINK) return link;
  const list = String(Date.now());
  writeStored(LONG_LIST, `${list}\n${text}`);
  return withQuery(pages.bulkLookup(), { list });
}

/** The list that a link stands for; null if it is a long one that this browser does not hold. */
export function listInLink(params: URLSearchParams): string[] | null {
  const list = params.get('list');
  if (!list) return params.get('values')?.split('\n').filter(Boolean) ?? [];
  const [held, ...values] = readStored(LONG_LIST)?.split('\n') ?? [];
  return held === list ? values : null;
}
