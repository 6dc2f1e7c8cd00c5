import { z } from 'zod';
import { isoTime } from '#contract/fields.ts';
import { EVENT_WAYS } from '#contract/terms/events.ts';
import {
  DATE_ORDERS,
  faultOfMapping,
  isTimeZone,
  readMapping,
} from '#contract/terms/log-reading.ts';

export const timeZone = z
  .string()
  .trim()
  .refine(isTimeZone, 'Enter a time zone, such as Europe/Berlin or UTC')
  .describe('The zone of times that name none, such as Europe/Berlin');

export const dateOrder = z.enum(DATE_ORDERS).describe('How to read a date such as 03/04/2025');

export const mappingText = z.string().max(4000);

export const columns = mappingText
  .superRefine((text, context) => {
    const message = faultOfMapping(readMapping(text));
    if (message) context.addIssue({ code: 'custom', message });
  })
  .describe('The columns of a CSV or JSON log, as time=ts,machine=src_ip,address=dst_ip');

/** How to read a source's logs. What an import is given, its source remembers. */
export const logSettings = z.object({ timeZone, dateOrder, columns }).partial();
export type LogSettings = z.output<typeof logSettings>;

export const mappingPreview = z.object({
  available: z.array(z.object({ name: z.string(), example: z.string() })),
  columns: z.string().describe('The mapping that was tried: as given, remembered or guessed'),
  timeZone: z.string().nullable(),
  dateOrder: dateOrder.nullable(),
  problem: z.string().nullable().describe('Why the file cannot be read with it'),
  warnings: z.array(z.string()).describe('What was assumed, and why rows were left out'),
  events: z.array(
    z.object({
      time: isoTime,
      machine: z.string(),
      way: z.enum(EVENT_WAYS),
      name: z.string().nullable(),
      address: z.string().nullable(),
      port: z.int().nullable(),
      url: z.string().nullable(),
      blocked: z.boolean(),
    }),
  ),
});
export type MappingPreview = z.output<typeof mappingPreview>;
