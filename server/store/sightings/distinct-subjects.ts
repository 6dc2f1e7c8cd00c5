import type { Listing, Selection } from './model.ts';

/**
 * The `distinct` that lists each subject of some values once. One value of one attribute needs
 * none, and without it the store can answer from a rollup.
 */
export function distinctSubjects({ kinds, keys, attributes }: Selection): Listing['distinct'] {
  const isOneValue = !('from' in keys) && keys.length === 1;
  return isOneValue && kinds.length === 1 && attributes?.length === 1 ? undefined : 'subject';
}
