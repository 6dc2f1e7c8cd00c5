export type Some<Item> = [Item, ...Item[]];

/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Item, Id>(
  items: Iterable<Item>,
  idOf: (item: Item) => Id,
): Map<Id, Some<Item>> {
  const groups = new Map<Id, Some<Item>>();
  for (const item of items) {
    const group = groups.get(idOf(item));
    if (group) group.push(item);
    else groups.set(idOf(item), [item]);
  }
  return groups;
}
