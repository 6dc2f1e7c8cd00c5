import {
  type CompiledQuery,
  type RawBuilder,
  type SelectQueryBuilder,
  sql,
  type SqlBool,
} from 'kysely';
import type { Key, KeyRange } from '#server/records/keys.ts';
import { among, anyOf, boundList, rowsBy, unindexed } from './engine.ts';
import type { Row, Selection, Side } from './model.ts';
import type { SightingsDb, SightingsTables } from './schema.ts';

export const ROW_COLUMNS = [
  'subject',
  'kind',
  'attribute',
  'value',
  'source',
  'month',
  'firstSeen',
  'lastSeen',
  'count',
  'days',
] as const;

const INDEX_ORDER = {
  subject: ['subject', 'kind', 'attribute', 'value', 'source', 'month'],
  value: ['value', 'kind', 'subject', 'attribute', 'source', 'month'],
} as const;

const SCAN_PAGE_ROWS = 5000;

export function matchKeys(
  db: SightingsDb,
  column: string,
  keys: Selection['keys'],
): RawBuilder<SqlBool> {
  if ('from' in keys) return sql`${sql.ref(column)} between ${keys.from} and ${keys.to}`;
  return anyOf(db, column, keys);
}

export function rowQuery(
  db: SightingsDb,
  selection: Selection,
  side: Side,
  table = rowsBy(db, side),
): SelectQueryBuilder<SightingsTables, 'sightings', Row> {
  const { keys, kinds, sources, attributes, exceptAttributes } = selection;
  let query = db
    .selectFrom(table)
    .select(ROW_COLUMNS)
    .where(matchKeys(db, side, keys))
    .where('kind', 'in', kinds)
    .where(among(db, 'source', sources));
  if (attributes) query = query.where(among(db, 'attribute', attributes));
  if (exceptAttributes) query = query.where('attribute', 'not in', exceptAttributes);
  if (selection.subjects) {
    const [from, before] = selection.subjects === 'ip' ? ['4', '7'] : ['n', 'o'];
    // Beside a range of values, the planner would take this range for the better way in.
    const subject = 'from' in keys ? unindexed(db, 'subject') : sql.ref('subject');
    query = query.where(sql<SqlBool>`${subject} >= ${from} and ${subject} < ${before}`);
  }
  return query;
}

/** What a row must meet, whatever its keys. */
export function rowCondition(
  db: SightingsDb,
  { kinds, sources, attributes }: Omit<Selection, 'keys'>,
): RawBuilder<SqlBool> {
  const attribute = attributes ? among(db, 'attribute', attributes) : sql`true`;
  return sql`${among(db, 'kind', kinds)} and ${among(db, 'source', sources)} and ${attribute}`;
}

export async function selectDistinct(
  db: SightingsDb,
  selection: Selection,
  side: Side,
  limit: number,
): Promise<Key[]> {
  const rows = await rowQuery(db, selection, selection.side === 'value' ? 'value' : 'subject')
    .clearSelect()
    .select(side)
    .distinct()
    .limit(limit)
    .execute();
  return rows.map((row) => row[side]);
}

/** The different keys in a range, a page at a time. It reads only an index. */
export async function* scanKeys(
  db: SightingsDb,
  selection: Selection & { side: Side; keys: KeyRange },
): AsyncIterable<Key[]> {
  const { side } = selection;
  for (let { keys } = selection; ;) {
    const query = rowQuery(db, { ...selection, keys }, side)
      .clearSelect()
      .select(side)
      .distinct();
    const rows = await query.orderBy(side).limit(SCAN_PAGE_ROWS).execute();
    const found = rows.map((row) => row[side]);
    yield found;
    if (found.length < SCAN_PAGE_ROWS) return;
    keys = { from: `${found.at(-1)} ` as Key, to: keys.to };
  }
}

function sidesOf({ side }: Selection): Side[] {
  return side === 'either' ? ['subject', 'value'] : [side];
}

const compiledByShape = new WeakMap<SightingsDb, Map<string, CompiledQuery<Row>>>();
const MOST_SHAPES = 200;

/** Building a query takes longer than running it, and lookups differ only in their keys. */
function limitedRows(
  db: SightingsDb,
  selection: Selection,
  side: Side,
  limit: number,
): CompiledQuery<Row> {
  const compile = (): CompiledQuery<Row> =>
    // SQLite compiles a statement anew whenever its limit is bound.
    rowQuery(db, selection, side).limit(sql.lit(limit)).compile();
  const { keys, sources, kinds, attributes, exceptAttributes, subjects } = selection;
  if ('from' in keys) return compile();

  const shapes = compiledByShape.get(db) ?? new Map<string, CompiledQuery<Row>>();
  compiledByShape.set(db, shapes);
  if (shapes.size >= MOST_SHAPES) shapes.clear();
  const isOneKey = keys.length === 1;
  const shape = JSON.stringify([
    sources,
    kinds,
    attributes,
    exceptAttributes,
    subjects,
    side,
    limit,
    isOneKey,
  ]);
  const compiled = shapes.get(shape) ?? compile();
  shapes.set(shape, compiled);
  return { ...compiled, parameters: compiled.parameters.with(0, boundList(db, keys)) };
}

/** The rows of a selection, or null if there are more than `limit`. */
export async function selectRows(
  db: SightingsDb,
  selection: Selection,
  limit: number,
): Promise<Row[] | null> {
  let rows: Row[] = [];
  for (const side of sidesOf(selection)) {
    const room = limit + 1 - rows.length;
    const found = (await db.executeQuery(limitedRows(db, selection, side, room))).rows;
    if (found.length === room) return null;
    const turned = selection.side === 'either' && side === 'value';
    rows = rows.concat(turned ? found.map(turnRow) : found);
  }
  return rows;
}

/** Whether one side alone has more rows than this. It reads only an index. */
export async function hasMoreRows(
  db: SightingsDb,
  selection: Selection,
  limit: number,
): Promise<boolean> {
  for (const side of sidesOf(selection)) {
    const rows = rowQuery(db, selection, side).clearSelect().select('kind');
    if (await rows.limit(1).offset(limit).executeTakeFirst()) return true;
  }
  return false;
}

function turnRow(row: Row): Row {
  return { ...row, subject: row.value, value: row.subject };
}

/** Whether a range holds so many rows, of any kind or source, that even filtering them is slow. */
export async function isCrowded(
  db: SightingsDb,
  selection: Selection,
  limit: number,
): Promise<boolean> {
  if (!('from' in selection.keys)) return false;
  for (const side of sidesOf(selection)) {
    const inRange = db
      .selectFrom(rowsBy(db, side))
      .select(side)
      .where(matchKeys(db, side, selection.keys));
    if (await inRange.limit(1).offset(limit).executeTakeFirst()) return true;
  }
  return false;
}

/** SQLite seeks only by the columns after those that are fixed, and else reads a key from its start. */
function rowsAfter(last: Row, side: Side, { keys, kinds }: Selection): RawBuilder<SqlBool> {
  const isOneKey = !('from' in keys) && keys.length === 1;
  const [, , ...withinKind] = INDEX_ORDER[side];
  const columns = isOneKey && kinds.length === 1 ? withinKind : INDEX_ORDER[side];
  const position = sql.join(columns.map((column) => sql.ref(column)));
  return sql`(${position}) > (${sql.join(columns.map((column) => last[column]))})`;
}

/** Any number of rows, a page at a time, in the order of the keys. */
export async function* scanRows(
  db: SightingsDb,
  selection: Selection & { side: Side },
  condition?: RawBuilder<SqlBool>,
): AsyncIterable<Row[]> {
  const { side } = selection;
  let keys = selection.keys;
  let last: Row | undefined;

  for (;;) {
    let query = rowQuery(db, { ...selection, keys }, side).limit(SCAN_PAGE_ROWS);
    for (const column of INDEX_ORDER[side]) query = query.orderBy(column);
    if (condition) query = query.where(condition);
    if (last) query = query.where(rowsAfter(last, side, { ...selection, keys }));
    const rows = await query.execute();
    if (rows.length > 0) yield rows;
    last = rows[SCAN_PAGE_ROWS - 1];
    if (!last) return;
    const from = last[side];
    keys = 'from' in keys ? { from, to: keys.to } : keys.filter((key) => key >= from);
  }
}

/** Every stored row of a selection, a page at a time. Each side comes in the order of its keys. */
export async function* rowPages(db: SightingsDb, selection: Selection): AsyncIterable<Row[]> {
  for (const side of sidesOf(selection)) {
    const turned = selection.side === 'either' && side === 'value';
    for await (const rows of scanRows(db, { ...selection, side })) {
      yield turned ? rows.map(turnRow) : rows;
    }
  }
}
