// A listing's window and filter as conditions on stored rows.
import { type RawBuilder, sql, type SqlBool } from 'kysely';
import { placeOf } from '#server/store/sightings/calendar.ts';
import { matchesPattern } from '#server/store/sightings/engine.ts';
import type { SightingsDb } from '#server/store/sightings/schema.ts';
import type { ContactSelection, Window } from './contact-totals.ts';

type Condition = RawBuilder<SqlBool>;

export interface ContactFilter {
  /** Holds for every row that may be listed. */
  mayPass: Condition;
  /** Holds for those of a machine's rows that only events or a closer test can settle. Null if all pass. */
  isUnsure: Condition | null;
}

const PART_OF_ADDRESS = /^[\da-f.:]+$/;
const all = (conditions: Condition[]): Condition => sql`(${sql.join(conditions, sql` and `)})`;

/** A key has a name's labels in reverse. The pattern is exact, and `like` is faster. */
function nameContains(db: SightingsDb, text: string): Condition {
  const labels = text.split('.');
  const likes = labels.map(
    (label): Condition => sql`value like ${`%${label.replace(/[\\%_]/g, '\\$&')}%`} escape '\\'`,
  );

  const escaped = labels.map((label) => label.replace(/[\\^$*+?()[\]{}|]/g, '\\$&'));
  escaped[0] = `[^.]*${escaped[0]}`;
  escaped[escaped.length - 1] += '[^.]*';
  const pattern = `(^n|[.])${escaped.reverse().join('[.]')}[.]`;
  return all([...likes, matchesPattern(db, 'value', pattern)]);
}

function overlaps({ start, end }: Partial<Window>): Condition[] {
  const conditions: Condition[] = [sql`true`];
  if (start !== undefined) conditions.push(sql`"lastSeen" >= ${start}`);
  if (end !== undefined) conditions.push(sql`"firstSeen" <= ${end}`);
  if (start === undefined || end === undefined) return conditions;

  const [first, last] = [placeOf(start), placeOf(end)];
  if (first.month !== last.month) return conditions;
  return [...conditions, sql`days & ${last.dayBit * 2 - first.dayBit} != 0`];
}

export function contactFilter(
  db: SightingsDb,
  { side, keys }: ContactSelection,
  { start, end }: Partial<Window>,
  text = '',
): ContactFilter {
  if (!text && (start ?? end) === undefined) return { mayPass: sql`true`, isUnsure: null };
  const conditions = overlaps({ start, end });
  const isBefore = start === undefined ? sql`false` : sql`"firstSeen" < ${start}`;
  const isAfter = end === undefined ? sql`false` : sql`"lastSeen" > ${end}`;
  const isCut: Condition = sql`(${isBefore} or ${isAfter})`;

  // An address is in hex there, so it cannot be searched.
  if (!PART_OF_ADDRESS.test(text)) {
    if (text) conditions.push(nameContains(db, text));
    return { mayPass: all(conditions), isUnsure: isCut };
  }
  if (side === 'subject' && !('from' in keys)) {
    conditions.push(sql`(value < 'n' or ${nameContains(db, text)})`);
  }
  return { mayPass: all(conditions), isUnsure: sql`(${isCut} or value < 'n')` };
}
