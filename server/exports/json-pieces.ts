const INDENT = '  ';

/** Converts each item only when it is read, so that a long list is never in memory whole. */
export function* lazily<Item, Result>(
  items: Iterable<Item>,
  convert: (item: Item) => Result,
): Iterable<Result> {
  for (const item of items) yield convert(item);
}

function whole(value: unknown, indent: string): string {
  return JSON.stringify(value, null, INDENT).replaceAll('\n', `\n${indent}`);
}

/** As `JSON.stringify` indents it, an item or a field at a time. Any iterable counts as a list. */
export function* jsonPieces(value: unknown, indent = ''): Iterable<string> {
  if (typeof value !== 'object' || value === null) return yield whole(value, indent);

  const inner = indent + INDENT;
  const isList = Symbol.iterator in value;
  let separator = '';
  yield isList ? '[' : '{';
  for (const [name, member] of membersOf(value)) {
    yield `${separator}\n${inner}${name}`;
    if (isList && !holdsLazyList(member)) yield whole(member, inner);
    else yield* jsonPieces(member, inner);
    separator = ',';
  }
  yield (separator && `\n${indent}`) + (isList ? ']' : '}');
}

function membersOf(value: object): Iterable<[label: string, member: unknown]> {
  if (Symbol.iterator in value) return lazily(value as Iterable<unknown>, (item) => ['', item]);
  return Object.entries(value)
    .filter(([, member]) => member !== undefined)
    .map(([name, member]) => [`${JSON.stringify(name)}: `, member]);
}

/** Other items of a list are written in one call, which is several times faster. */
function holdsLazyList(item: unknown): boolean {
  return Object.values(item ?? {}).some(
    (field) => field instanceof Object && !Array.isArray(field) && Symbol.iterator in field,
  );
}
