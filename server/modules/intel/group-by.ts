/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Item, Group>(
  items: Iterable<Item>,
  groupOf: (item: Item) => Group,
): Map<Group, [Item, ...Item[]]> {
  const groups = new Map<Group, [Item, ...Item[]]>();
  for (const item of items) {
    const group = groups.get(groupOf(item));
    if (group) group.push(item);
    else groups.set(groupOf(item), [item]);
  }
  return groups;
}
