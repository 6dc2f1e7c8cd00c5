import { z } from 'zod';
import {
  bulk,
  isoTime,
  nothing,
  pageNumber,
  pageOf,
  pageSize,
  paging,
  plainTime,
  success,
  tagList,
  timeRange,
} from '#contract/fields.ts';
import { defineRoutes } from '#contract/route.ts';
import { matchMachines } from '#contract/routes/intel/intel-fields.ts';
import { ALERT_CONTENTS, ALERT_KINDS, ALERT_STATES } from '#contract/terms/alerts.ts';
import { ARTIFACT_TYPES } from '#contract/terms/artifacts.ts';
import { ANSWER_STATES } from '#contract/terms/live.ts';

const projectLink = z.object({ guid: z.string(), name: z.string() });

const alert = z.object({
  id: z.int(),
  kind: z.enum(ALERT_KINDS),
  change: z.string().describe('Such as `dns_a`, `nameserver` or `keyword_match`'),
  subject: z.string().describe('The monitored value, indicator, asset, sensor or feed'),
  title: z.string(),
  content: z.enum(ALERT_CONTENTS),
  before: z.array(z.string()),
  after: z.array(z.string()),
  namedMachines: matchMachines
    .optional()
    .describe('The first of `before`, and of those that `after` adds'),
  sources: z.array(z.string()),
  link: z.string().describe('The path of the page that shows the evidence'),
  project: projectLink.nullable(),
  tags: z.array(z.string()),
  state: z.enum(ALERT_STATES),
  decidedBy: z.string().nullable(),
  seenAt: isoTime,
  createdAt: isoTime,
});
export type Alert = z.output<typeof alert>;

const monitor = z.object({
  artifact: z.string(),
  query: z.string(),
  type: z.enum(ARTIFACT_TYPES),
  project: projectLink,
  startedAt: isoTime.nullable().describe('Null until its baseline has been taken'),
  touch: z.boolean(),
  sources: z.array(z.string()).describe('The sources that have reported on it'),
  providers: z.array(
    z.object({
      label: z.string(),
      state: z.enum(ANSWER_STATES),
      message: z.string().nullable(),
      answeredAt: isoTime.nullable(),
    }),
  ),
  alerts: z.int(),
  lastAlertAt: isoTime.nullable(),
  lastSuccessAt: isoTime.nullable().describe('When a provider last answered about it'),
  late: z.boolean().describe('One of its providers has not answered for two days'),
});
export type MonitorRecord = z.output<typeof monitor>;

const monitorAlert = z.object({
  change: z.string(),
  query: z.string(),
  type: z.string(),
  result: z.string(),
  datetime: plainTime,
  project: z.string(),
  projectGuid: z.string(),
  tags: z.array(z.string()),
  before: z.array(z.string()),
  after: z.array(z.string()),
});
export type MonitorAlert = z.output<typeof monitorAlert>;

const ids = bulk(z.int());

export const alertRoutes = defineRoutes({
  'GET /api/v1/alerts': {
    summary: 'Alerts of the workspace and of its projects',
    access: 'viewer',
    input: z.object({
      ...paging(['createdAt', 'subject', 'kind']),
      ...timeRange,
      id: z.int().optional(),
      state: z.enum(ALERT_STATES).optional(),
      kind: z.enum(ALERT_KINDS).optional(),
      exceptKind: z.enum(ALERT_KINDS).optional(),
      tag: z.string().optional(),
      project: z.string().optional(),
      artifact: z.string().optional(),
      subscribed: z.boolean().default(false).describe('Leave out projects that you do not follow'),
    }),
    output: pageOf(alert),
  },
  'POST /api/v1/alerts/state': {
    summary: 'Acknowledge, dismiss or reopen alerts',
    access: 'analyst',
    input: z.object({ ids, state: z.enum(ALERT_STATES) }),
    output: z.object({ changed: z.int() }),
  },
  'POST /api/v1/alerts/tags': {
    summary: 'Add EVENT tags to alerts, or remove them',
    access: 'analyst',
    input: z.object({ ids, add: tagList.default([]), remove: tagList.default([]) }),
    output: success,
  },
  'GET /api/v1/monitors': {
    summary: 'Monitors, and what feeds each',
    access: 'viewer',
    input: z.object({
      ...paging(['query', 'lastAlertAt', 'alerts', 'startedAt'], { order: 'asc' }),
      size: pageSize.max(250).default(25),
      project: z.string().optional(),
    }),
    output: pageOf(monitor),
  },
  'POST /api/v1/monitors/:artifact': {
    summary: 'Say whether a monitor may touch its target',
    access: 'analyst',
    input: z.object({ artifact: z.string(), touch: z.boolean() }),
    output: success,
  },
  'POST /api/v1/monitors/:artifact/refresh': {
    summary: 'Ask the providers about a monitored value now',
    access: 'analyst',
    input: z.object({ artifact: z.string() }),
    output: z.object({ asked: z.array(z.string()) }),
  },
  'GET /pt/v2/monitor': {
    summary: 'Alerts of monitors, newest first, by the guid of their artifact',
    description:
      '`start`, `end` and `datetime` are about when an alert was raised. `result` is what is ' +
      'new, joined by commas. `change` is `dns_a`, `dns_mx` and so on, `resolution`, ' +
      '`keyword_match`, `certificate`, `certificate_issued`, `certificate_server`, ' +
      '`registered`, `registrar`, `nameserver`, `status`, `expiresAt`, `registrant_name`, ' +
      '`registrant_organization`, `registrant_email`, or `registrarUpdatedAt` when nothing else ' +
      'changed.',
    access: 'viewer',
    input: z.object({
      artifact: z.string().optional(),
      project: z.string().optional(),
      ...timeRange,
      page: pageNumber,
      size: pageSize.default(25),
    }),
    output: success.extend({
      totalRecords: z.int(),
      results: z.record(z.string(), z.array(monitorAlert)),
    }),
  },
  'GET /pt/v2/account/notifications': {
    summary: 'The newest alerts that wait in your inbox',
    access: 'viewer',
    input: nothing,
    output: z.object({
      notifications: z.array(
        z.object({
          username: z.string(),
          headline: z.string(),
          content: z.string(),
          generated: plainTime,
          type: z.literal('alert'),
        }),
      ),
    }),
  },
});
