// Handlers write dates as `/pt/v2` serves them. The clients of `/v2` can parse only these forms.

type Rewrite = (date: string) => string;

/** As `JSON.stringify` takes it. */
export type Replacer = (field: string, value: unknown) => unknown;

const colonInOffset: Rewrite = (date) => date.replace(/\+0000$/, '+00:00');
const addOffset: Rewrite = (date) => `${date}+00:00`;
const dayAlone: Rewrite = (date) => date.replace(/ .*/, '');
const isoWithOffset: Rewrite = (date) => new Date(date).toISOString().replace('Z', '+00:00');

/** By the start of the path, then by field. */
const REWRITES: Record<string, Record<string, Rewrite>> = {
  '/v2/articles': { publishedDate: isoWithOffset, createdDate: colonInOffset },
  '/v2/enrichment/malware': { collectionDate: dayAlone },
  '/v2/enrichment/bulk/malware': { collectionDate: dayAlone },
  '/v2/intel-profiles': { firstSeen: colonInOffset, lastSeen: colonInOffset },
  '/v2/project': { created: addOffset },
  '/v2/whois': {
    registered: colonInOffset,
    registryUpdatedAt: colonInOffset,
    expiresAt: colonInOffset,
    lastLoadedAt: colonInOffset,
  },
};

/** Undefined for a path whose replies need no change. */
export function v2DatesOf(path: string): Replacer | undefined {
  const [, fields] = Object.entries(REWRITES).find(([start]) => path.startsWith(start)) ?? [];
  if (!fields) return undefined;
  const rewrites = new Map(Object.entries(fields));
  return (field, value) =>
    typeof value === 'string' ? (rewrites.get(field)?.(value) ?? value) : value;
}
