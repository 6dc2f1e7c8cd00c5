import { type RawBuilder, sql } from 'kysely';
import type { LabelKind } from '#contract/terms/labels.ts';
import { DAY_MS, dayNumber, readTime } from '#contract/time.ts';
import { readValue } from '#contract/values/values.ts';
import { asWord } from '#server/lib/json.ts';
import {
  readBit,
  readPriority,
  readRemovedState,
  readStatus,
  readType,
  shown,
} from '#server/modules/inventory/words.ts';
import { labelsOfKind } from '#server/modules/workspace/labels.ts';
import { invalid } from '#server/platform/errors.ts';
import { product } from '#server/records/products/products.ts';
import { anyOf, compare, type Condition, isTextTest, type Test } from './operators.ts';

type Field = (test: Test, values: readonly unknown[], tenantId: number) => Condition;

const RELATIVE_TIME = /^(\d+) (hour|day|week|month|year)s? ago$/i;
const DAYS_IN: Record<string, number> = { hour: 1 / 24, day: 1, week: 7, month: 30, year: 365 };
const DATE_ONLY = /^\d{4}-\d\d-\d\d$/;

/** In days from now. */
const EXPIRY_BANDS: Record<string, [from: number, to: number]> = {
  Expired: [-Infinity, 0],
  Expires30: [0, 30],
  Expires60: [30, 60],
  Expires90: [60, 90],
  ExpiresAfter90: [90, Infinity],
};

function readMoment(value: unknown): number {
  const [, count, unit = ''] = RELATIVE_TIME.exec(asWord(value).trim()) ?? [];
  if (count) return Date.now() - Number(count) * (DAYS_IN[unit.toLowerCase()] ?? 0) * DAY_MS;
  const time = value === 0 ? 0 : readTime(value);
  if (time !== null) return time;
  throw invalid(`${shown(value)} is not a time. Give a date, epoch milliseconds or "90 days ago".`);
}

function readPort(value: unknown): number {
  if (/^\d{1,5}$/.test(asWord(value))) return Number(value);
  throw invalid(`${shown(value)} is not a port.`);
}

function coded(column: RawBuilder<unknown>, read: (value: unknown) => string | number): Field {
  return (test, values) => {
    if (test !== 'EQ' && test !== 'NOT_NULL') {
      throw invalid('It takes only EQ, NE, IN, NOT_IN, NULL and NOT_NULL.');
    }
    return compare(column, test, values.map(read));
  };
}

function text(column: RawBuilder<unknown>, normalise = (given: string): string => given): Field {
  return (test, values) => {
    const texts = values.map(String);
    return compare(
      sql`${column} collate nocase`,
      test,
      test === 'EQ' ? texts.map(normalise) : texts,
    );
  };
}

function time(column: RawBuilder<unknown>): Field {
  return (test, values) => {
    if (isTextTest(test)) {
      throw invalid('A time takes only EQ, NE, GTE, LTE, BETWEEN, NULL and NOT_NULL.');
    }
    const times = values.map(readMoment);
    if (test === 'EQ') {
      return compare(sql`${column} / ${sql.lit(DAY_MS)}`, test, times.map(dayNumber));
    }
    // An upper end includes the whole of the day that it names.
    const isDay = test !== 'GTE' && DATE_ONLY.test(asWord(values.at(-1)));
    return compare(column, test, isDay ? times.with(-1, (times.at(-1) ?? 0) + DAY_MS - 1) : times);
  };
}

const expiry: Field = (test, values, tenantId) => {
  const bands = values.map(
    (value) =>
      Object.entries(EXPIRY_BANDS).find(
        ([name]) => name.toLowerCase() === asWord(value).toLowerCase(),
      )?.[1],
  );
  if (test !== 'EQ' || !bands.every((band) => band !== undefined)) {
    return time(sql`expiresAt`)(test, values, tenantId);
  }
  const inDays = (days: number): number => Date.now() + days * DAY_MS;
  return anyOf(
    bands.map(([from, to]) => sql`expiresAt > ${inDays(from)} and expiresAt <= ${inDays(to)}`),
  );
};

/** Some item of a JSON list passes the test. */
function someOf(list: RawBuilder<unknown>, item: Field): Field {
  return (...test) =>
    sql`${list} != '[]' and exists (select 1 from json_each(${list}) as item where ${item(...test)})`;
}

function label(kind: LabelKind): Field {
  return (test, values, tenantId) => {
    const byName = text(sql`labels.name`)(test, values, tenantId);
    const ids = test === 'EQ' ? values.filter((value) => typeof value === 'number') : [];
    return sql`assets.id in (
      select assetId from ${labelsOfKind(tenantId, kind)} as labels cross join assetLabels on labelId = labels.id
      where ${byName} or ${compare(sql`labels.id`, 'EQ', ids)}
    )`;
  };
}

const component = someOf(
  sql`components`,
  text(sql`item.value`, (name) => product(name).label),
);

/** Every field that a filter can name. */
export const FIELDS: Record<string, Field> = {
  type: coded(sql`type`, readType),
  name: text(sql`assets.name`, (name) => readValue(name)?.text ?? name),
  state: coded(sql`coalesce(removedState, state)`, readStatus),
  removedState: coded(sql`removedState`, readRemovedState),
  priority: coded(sql`priority`, readPriority),
  tag: label('tag'),
  brand: label('brand'),
  organization: label('organization'),
  firstSeen: time(sql`firstSeen`),
  lastSeen: time(sql`lastSeen`),
  createdAt: time(sql`createdAt`),
  updatedAt: time(sql`updatedAt`),
  port: someOf(sql`ports`, (test, values) => compare(sql`item.value`, test, values.map(readPort))),
  component,
  webComponentName: component,
  sslCertExpiration: expiry,
  selfSigned: coded(sql`selfSigned`, readBit),
  internal: coded(sql`internal`, readBit),
  keystone: coded(sql`(rule = 'seed')`, readBit),
  enterprise: coded(sql`enterprise`, readBit),
  externalID: text(sql`externalID`),
  // As a subquery it uses its own index, and no row is read for the assets that it leaves out.
  uuid: (...test) =>
    sql`assets.id in (select id from assets where ${coded(sql`uuid`, String)(...test)})`,
};
