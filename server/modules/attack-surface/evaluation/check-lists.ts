import { textKey } from '#server/records/keys.ts';
import type { Observations } from './observations.ts';

/** Whether a policy holds a numbered check. */
export type CheckList = (check: number) => boolean;

/** A list has some 100,000 checks and serves every host of a scan, so each is read once a run. */
const listsOf = new WeakMap<Observations, Map<string, CheckList>>();

function toCheckList(text: string): CheckList {
  const ranges = text.split(',').map((range) => range.split('-').map(Number));
  const firsts = Uint32Array.from(ranges, (range) => range[0] ?? 0);
  const lasts = Uint32Array.from(ranges, (range) => range.at(-1) ?? 0);
  return (check) => {
    let [low, high] = [0, lasts.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((lasts[middle] ?? 0) < check) low = middle + 1;
      else high = middle;
    }
    return (firsts[low] ?? Infinity) <= check && check <= (lasts[low] ?? 0);
  };
}

export async function readCheckLists(
  observations: Observations,
  ids: string[],
): Promise<Map<string, CheckList>> {
  const lists = listsOf.get(observations) ?? new Map<string, CheckList>();
  listsOf.set(observations, lists);

  const wanted = [...new Set(ids)].filter((id) => !lists.has(id));
  const stored = await observations.documents<string>('check-list', wanted.map(textKey));
  for (const id of wanted) {
    const [document] = stored(textKey(id));
    if (document) lists.set(id, toCheckList(document.body));
  }
  return lists;
}
