import { z } from 'zod';
import {
  bulk,
  endTime,
  isoTime,
  nothing,
  pageOf,
  pageSize,
  paging,
  sortOrder,
  timeRange,
  valueOf,
} from '#contract/fields.ts';
import { defineRoutes } from '#contract/route.ts';
import { CLASSIFICATIONS } from '#contract/terms/classification.ts';
import { EVENT_WAYS } from '#contract/terms/events.ts';
import { event } from './events.ts';
import { sensorsChecked } from './intel-fields.ts';

const text = z.string().nullable();
const address = valueOf('ip');
const at = endTime.optional().describe('Who held the address at this time; now unless given');

const pending = z
  .boolean()
  .describe('A sensor’s history is still being read, so rows may be missing');

const machineName = z.object({
  address: z.string(),
  name: text.describe('Its label, or else its host name'),
  hostName: text.describe('From DHCP'),
  mac: text.describe('From DHCP'),
  label: text,
  owner: text,
});
export type MachineName = z.output<typeof machineName>;

const lease = z.object({
  hostName: text,
  mac: text,
  firstSeen: isoTime,
  lastSeen: isoTime.describe('Its last renewal'),
  until: isoTime.nullable().describe('When another device was given the address'),
});
export type LeaseRecord = z.output<typeof lease>;

const machine = machineName.extend({
  firstSeen: isoTime.nullable().describe('Null if no sensor has seen it as a machine'),
  lastSeen: isoTime.nullable(),
});
export type MachineRecord = z.output<typeof machine>;

const repeats = z.object({
  count: z.int(),
  until: isoTime,
  everySeconds: z.number().nullable().describe('The usual gap, if they came at a steady pace'),
});
export type Repeats = z.output<typeof repeats>;

const newDomain = z.object({
  domain: z.string(),
  firstSeen: isoTime,
  machineCount: z.int(),
  machines: z.array(z.string()).describe('At most ten of them'),
  registered: isoTime.nullable().describe('Null without a stored registration'),
  verdict: z.enum([...CLASSIFICATIONS, '']),
  score: z.int(),
});
export type NewDomain = z.output<typeof newDomain>;

const ofMachine = z.object({
  address,
  query: valueOf('domain', 'ip', 'cidr', 'url', 'hash').optional(),
  way: z.enum(EVENT_WAYS).optional(),
  ...timeRange,
});

export const machineRoutes = defineRoutes({
  'GET /api/v1/machines': {
    summary: 'The machines that own sensors have seen',
    access: 'viewer',
    input: z.object(paging(['lastSeen', 'firstSeen', 'address', 'name', 'owner'])),
    output: pageOf(machine).extend({ pending }),
  },
  'POST /api/v1/machines/names': {
    summary: 'The names that machines had at given times',
    access: 'viewer',
    input: z.object({ machines: bulk(z.object({ address, at })) }),
    output: z.object({ results: z.array(machineName) }),
  },
  'GET /api/v1/machines/:address': {
    summary: 'One machine, and the devices that have held its address',
    access: 'viewer',
    input: z.object({ address, at }),
    output: machine.extend({ leases: z.array(lease), sensors: sensorsChecked }),
  },
  'PUT /api/v1/machines/:address': {
    summary: 'Set a machine’s label and owner, which follow its hardware address',
    access: 'analyst',
    input: z.object({
      address,
      at,
      label: z.string().trim().max(100).nullish(),
      owner: z.string().trim().max(100).nullish(),
    }),
    output: machineName,
  },
  'GET /api/v1/machines/:address/activity': {
    summary: 'A machine’s events, counted over time',
    access: 'viewer',
    input: ofMachine,
    output: z.object({
      bucketSeconds: z.int(),
      buckets: z.array(
        z.object({ time: isoTime, counts: z.partialRecord(z.enum(EVENT_WAYS), z.int()) }),
      ),
      total: z.int(),
      daysWithoutEvents: z.int().describe('Days of which only its contacts are stored'),
    }),
  },
  'GET /api/v1/machines/:address/timeline': {
    summary: 'A machine’s events, with each day’s repeats folded into the first',
    access: 'viewer',
    input: ofMachine.extend({
      order: sortOrder.default('desc'),
      size: pageSize.default(50),
      cursor: z
        .string()
        .regex(/^\d{1,6}-\d{1,9}$/, 'is not the `next` of a reply')
        .optional(),
    }),
    output: z.object({
      results: z.array(
        event.extend({
          repeats,
          verdict: z
            .enum([...CLASSIFICATIONS, ''])
            .describe('Of its URL, or else its name or address'),
        }),
      ),
      next: text.describe('The `cursor` of the next page'),
    }),
  },
  'GET /api/v1/new-domains': {
    summary: 'Registered domains that your network contacted for the first time',
    access: 'viewer',
    input: z.object({
      period: z.enum(['today', 'week']).default('week'),
      end: endTime.optional().describe('The period’s last day; today unless given'),
      ...paging(['firstSeen', 'machineCount', 'domain']),
    }),
    output: pageOf(newDomain).extend({
      start: isoTime,
      end: isoTime,
      popular: z.int().describe('How many popular sites were left out'),
      historyDays: z.int().describe('The days before the period that have logs'),
      enoughHistory: z.boolean().describe('False if a domain may only look new'),
      lastSeen: isoTime.nullable().describe('Where the logs end'),
      pending,
    }),
  },
  'GET /api/v1/network': {
    summary: 'Events a day, for the last 30 days of the logs',
    access: 'viewer',
    input: nothing,
    output: z.object({
      machines: z.int().describe('How many were seen in those days'),
      days: z.array(z.object({ day: z.string(), events: z.int() })),
    }),
  },
});
