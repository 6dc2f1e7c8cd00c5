import { type RawBuilder, sql, type SqlBool } from 'kysely';
import { asWord } from '#server/lib/json.ts';
import { shown } from '#server/modules/inventory/words.ts';
import { invalid } from '#server/platform/errors.ts';

export type Condition = RawBuilder<SqlBool>;

const TEXT_TESTS = ['MATCHES', 'STARTS_WITH', 'CONTAINS'] as const;
const TESTS = ['EQ', 'GTE', 'LTE', 'BETWEEN', 'NOT_NULL', ...TEXT_TESTS] as const;
export type Test = (typeof TESTS)[number];

/** Every operator is one of a few tests, of one value or of any in a list, perhaps negated. */
const OPERATORS = new Map<string, { test: Test; negated?: boolean }>([
  ...TESTS.map((test) => [test, { test }] as const),
  ['IN', { test: 'EQ' }],
  ['NE', { test: 'EQ', negated: true }],
  ['NOT_IN', { test: 'EQ', negated: true }],
  ['NULL', { test: 'NOT_NULL', negated: true }],
  ...TEXT_TESTS.flatMap((test) => [
    [`${test}_IN`, { test }] as const,
    [`NOT_${test}`, { test, negated: true }] as const,
    [`NOT_${test}_IN`, { test, negated: true }] as const,
  ]),
]);

/** SQLite refuses an expression that is nested a thousand deep. */
const MOST_ALTERNATIVES = 200;

export function readOperator(given: unknown): { test: Test; negated?: boolean } {
  const operator = OPERATORS.get(asWord(given).toUpperCase());
  if (operator) return operator;
  throw invalid(
    `${shown(given)} is not an operator. Use one of ${[...OPERATORS.keys()].join(', ')}.`,
  );
}

export function isTextTest(test: Test): boolean {
  return TEXT_TESTS.some((each) => each === test);
}

export function anyOf(conditions: readonly Condition[]): Condition {
  if (conditions.length > MOST_ALTERNATIVES) {
    throw invalid(`It has more than ${MOST_ALTERNATIVES} values.`);
  }
  return conditions.length === 0 ? sql`false` : sql`(${sql.join(conditions, sql` or `)})`;
}

export function allOf(conditions: readonly Condition[]): Condition {
  return conditions.length === 0 ? sql`true` : sql`(${sql.join(conditions, sql` and `)})`;
}

function likePattern(test: Test, text: string): string {
  const literal = text.replace(/[\\%_]/g, '\\$&');
  if (test === 'STARTS_WITH') return `${literal}%`;
  return test === 'MATCHES' && text.includes('*') ? literal.replaceAll('*', '%') : `%${literal}%`;
}

/** Tests a column against values that have been read to the column's type. */
export function compare(
  column: RawBuilder<unknown>,
  test: Test,
  values: readonly (string | number)[],
): Condition {
  if (test === 'NOT_NULL') return sql`${column} is not null`;
  if (test === 'EQ') {
    return sql`${column} in (select value from json_each(${JSON.stringify(values)}))`;
  }
  if (isTextTest(test)) {
    return anyOf(
      values.map((value) => sql`${column} like ${likePattern(test, asWord(value))} escape '\\'`),
    );
  }
  const needed = test === 'BETWEEN' ? 2 : 1;
  if (values.length !== needed) {
    throw invalid(`${test} takes ${needed === 1 ? 'one value' : 'two values'}.`);
  }
  if (test === 'BETWEEN') return sql`${column} between ${values[0]} and ${values[1]}`;
  return test === 'GTE' ? sql`${column} >= ${values[0]}` : sql`${column} <= ${values[0]}`;
}
