import type { UseQueryResult } from '@tanstack/react-query';

/** A tab's count. Zero is given only for a reply to this very question that has not failed since. */
export function countFrom<Data>(
  query: UseQueryResult<Data>,
  countOf: (data: Data) => number,
): number | undefined {
  if (query.data === undefined) return undefined;
  const count = countOf(query.data);
  return count === 0 && (query.isError || query.isPlaceholderData) ? undefined : count;
}
