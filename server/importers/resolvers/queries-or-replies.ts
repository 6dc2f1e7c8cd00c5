import type { FileHead, Reading } from '#server/importers/importer.ts';

/** So many replies with no query among them are not just the late ones of the file before. */
const REPLIES_THAT_PROVE = 20;

/**
 * A server can log queries, replies or both, and an exchange must count once. A short file cannot
 * show which, as when it holds only the reply to the last query before a rotation, so the source
 * remembers what earlier files showed.
 */
export function logsQueries(
  head: FileHead,
  reading: Reading,
  kindOf: (line: string) => 'query' | 'reply' | undefined,
): boolean | undefined {
  const kinds = head.text.split('\n').map(kindOf).filter(Boolean);
  if (kinds.includes('query')) return true;
  return kinds.length >= REPLIES_THAT_PROVE ? false : reading.logsQueries;
}
