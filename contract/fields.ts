import { z } from 'zod';
import { MAX_BULK_ITEMS, MAX_PAGE_SIZE } from './limits.ts';
import { readTime } from './time.ts';
import { explainUnreadable, readValue, type Value, type ValueType } from './values/values.ts';

export const nothing = z.object({});
export const success = z.object({ success: z.literal(true) });

/** The output of a route that answers with a file to save. A long file is given in pieces. */
export const download = z.object({
  fileName: z.string(),
  type: z.string(),
  body: z.custom<string | Iterable<string>>(),
});

/** Any spelling of a value of these types, read to its one normal form. */
export function valueOf(...types: ValueType[]): z.ZodType<Value, string> {
  return z
    .string()
    .max(8192)
    .transform((text, context) => {
      const value = readValue(text);
      if (value && (types.length === 0 || types.includes(value.type))) return value;
      context.addIssue({ code: 'custom', message: explainUnreadable(text, types) });
      return z.NEVER;
    });
}

export const anyValue = valueOf();
export const nameOrAddress = valueOf('domain', 'ip');

const DATE_ONLY = /^\d{4}-\d\d-\d\d$/;
const LAST_MS_OF_DAY = 86_399_999;
const LAST_MS_OF_SECOND = 999;

function timeBound(edge: 'start' | 'end'): z.ZodType<number, string> {
  return z.string().transform((text, context) => {
    const time = readTime(text);
    if (time === null) {
      const message = `"${text}" is not a time; write YYYY-MM-DD or YYYY-MM-DD HH:MM:SS, in UTC`;
      context.addIssue({ code: 'custom', message });
      return z.NEVER;
    }
    if (edge === 'start') return time;
    // An end includes the whole of the day or second that it names.
    if (DATE_ONLY.test(text.trim())) return time + LAST_MS_OF_DAY;
    return time % 1000 === 0 ? time + LAST_MS_OF_SECOND : time;
  });
}

export const startTime = timeBound('start');
export const endTime = timeBound('end');

/** Spread into an input. Both ends are inclusive, and become epoch milliseconds. */
export const timeRange = { start: startTime.optional(), end: endTime.optional() };

/** Spread into the input of a lookup for which live providers are asked. */
export const liveWait = {
  timeout: z
    .number()
    .min(0)
    .optional()
    .describe('Seconds to wait for live providers: 7 unless given, and 0 for stored data only'),
};

/** Past the end of any list, yet with an offset that a database takes. */
const LAST_PAGE = 1_000_000_000;

export const pageNumber = z
  .int()
  .min(0)
  .overwrite((page) => Math.min(page, LAST_PAGE))
  .default(0);
/** Clients ask for absurd sizes to mean "all", so one past the limit is lowered and not refused. */
export const pageSize = z
  .int()
  .min(1)
  .overwrite((size) => Math.min(size, MAX_PAGE_SIZE));
export const sortOrder = z.enum(['asc', 'desc']);

/** Spread into the input of a route that a data table reads. The first sort is the default. */
export function paging<const Sort extends string>(
  sorts: readonly [Sort, ...Sort[]],
  defaults: { size?: number; order?: 'asc' | 'desc' } = {},
) {
  const sort = z.enum(sorts);
  return {
    page: pageNumber,
    size: pageSize.default(defaults.size ?? 25),
    sort: sort.default(sorts[0] as z.core.util.NoUndefined<z.output<typeof sort>>),
    order: sortOrder.default(defaults.order ?? 'desc'),
    filter: z.string().trim().max(253).optional().describe('Keep rows that contain this text'),
  };
}

/** One page of a list under `/api/v1`, and how many rows all its pages hold. */
export function pageOf<Row extends z.ZodType>(row: Row) {
  return z.object({ total: z.int(), results: z.array(row) });
}

export function bulk<Item extends z.ZodType>(item: Item): z.ZodArray<Item> {
  const limit = MAX_BULK_ITEMS.toLocaleString('en');
  return z.array(item).min(1).max(MAX_BULK_ITEMS, `holds more than ${limit} items; split the call`);
}

export const tagName = z.string().trim().min(1, 'is an empty tag').max(100);
export const tagList = z.array(tagName).max(200);
export const tagMeta = z.record(
  z.string(),
  z.object({ creator: z.string(), created_at: z.string() }),
);

/** Times on routes under `/api/v1` are ISO 8601, in UTC. */
export const isoTime = z.string().describe('ISO 8601, UTC');
/** Most times on the spec's routes. */
export const plainTime = z.string().describe('YYYY-MM-DD HH:MM:SS, UTC');
export const day = z.string().describe('YYYY-MM-DD, UTC');

/** Spread into the input of an edit that must not overwrite what somebody else has saved. */
export function editedFrom<Shape extends z.ZodRawShape>(fields: Shape) {
  const about = 'These fields as you read them. If one has changed since, the answer is 409';
  return { previous: z.object(fields).partial().optional().describe(about) };
}
