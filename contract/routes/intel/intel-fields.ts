import { z } from 'zod';
import { isoTime, timeRange } from '#contract/fields.ts';
import {
  CONTEXT_REASONS,
  DISCOUNTS,
  INDICATOR_STATUSES,
  INDICATOR_TYPES,
  MATCH_STATES,
  MOST_MACHINES_NAMED,
  PROFILE_TYPES,
  TLP_LEVELS,
  VALUE_ROLES,
} from '#contract/terms/intel.ts';

export const tlp = z.enum(TLP_LEVELS).nullable();
/** Not every indicator is a value that can be looked up: a PDB path is plain text. */
export const indicatorText = z.string().trim().min(1).max(8192);

export const discount = z
  .object({ reason: z.enum(DISCOUNTS), why: z.string() })
  .nullable()
  .describe('Why the article’s word does not count now, if it does not');

export const articleLink = z.object({ guid: z.string(), title: z.string() });
export const profileLink = z.object({
  id: z.string(),
  title: z.string(),
  type: z.enum(PROFILE_TYPES),
});
export type ProfileLink = z.output<typeof profileLink>;

export const sensorsChecked = z
  .array(
    z.object({
      name: z.string(),
      contacts: z.boolean().describe('It says which machine it was'),
      firstSeen: isoTime,
      lastSeen: isoTime,
    }),
  )
  .describe('The sensors that were searched, and the period that each covers');
export type SensorsChecked = z.output<typeof sensorsChecked>;

export const matchMachines = z
  .array(z.object({ address: z.string(), name: z.string().nullable(), firstSeen: isoTime }))
  .describe(
    'The same machines, each with its first contact and its name at that time. Devices that held one address in turn are listed apart',
  );
export type MatchMachine = z.output<typeof matchMachines>[number];

export const allNames = z
  .boolean()
  .default(false)
  .describe(`Without it, \`namedMachines\` has the first ${MOST_MACHINES_NAMED} of \`machines\``);

export const coverage = z.object({
  total: z.int(),
  seen: z.int(),
  revoked: z.int(),
  unchecked: z
    .array(z.object({ type: z.enum(INDICATOR_TYPES), count: z.int() }))
    .describe('Indicators that own logs could not have shown'),
  notes: z.array(z.string()).describe('What to switch on, and what only part of the logs holds'),
  machines: z.array(z.string()),
  namedMachines: matchMachines,
  machineCount: z.int(),
  firstSeen: isoTime.nullable(),
  lastSeen: isoTime.nullable(),
  sensors: sensorsChecked,
  pending: z.boolean().describe('Matching has not yet reached all of the indicators'),
});
export type Coverage = z.output<typeof coverage>;

/** What own sensors saw of an indicator. */
export const sighted = z.object({
  id: z.int(),
  indicator: z.string().describe('The value that was looked for, in its normal form'),
  state: z.enum(MATCH_STATES),
  rank: z.enum(['high', 'low']),
  firstSeen: isoTime,
  lastSeen: isoTime,
  machineCount: z.int(),
  machines: z.array(z.string()),
  namedMachines: matchMachines,
});
export type Sighted = z.output<typeof sighted>;

export const indicatorFilters = {
  types: z.array(z.enum(INDICATOR_TYPES)).optional(),
  source: z.string().optional().describe('The name of a source'),
  seen: z.boolean().optional().describe('Only those that own sensors saw'),
  allNames,
  ...timeRange,
};

/** How an article names a value. Its sentence is the `note`. */
export const roleFields = {
  role: z.enum(VALUE_ROLES),
  reason: z.enum(CONTEXT_REASONS).nullable().describe('Why it is context'),
  heading: z.string().nullable().describe('The heading under which it stands'),
};

export const indicatorRow = z.object({
  type: z.enum(INDICATOR_TYPES),
  value: z.string(),
  ...roleFields,
  note: z.string(),
  tags: z.array(z.string()),
  tlp,
  status: z.enum(INDICATOR_STATUSES),
  discount,
  firstSeen: isoTime.nullable(),
  lastSeen: isoTime.nullable(),
  validUntil: isoTime.nullable(),
  sources: z.array(z.string()),
  articles: z.array(articleLink),
  warnings: z.array(z.string()).describe('The warning lists that hold it'),
  checkable: z.boolean().describe('Own logs could have shown it'),
  checkNote: z.string().nullable().describe('Why not, or for which period only'),
  match: sighted.nullable(),
});
export type IndicatorRow = z.output<typeof indicatorRow>;
