import { z } from 'zod';
import { isoTime, nothing, pageOf, paging, success } from '#contract/fields.ts';
import { defineRoutes } from '#contract/route.ts';
import {
  ALERT_KINDS,
  DELIVERY_STATES,
  FREQUENCIES,
  MAIL_AUTHENTICATIONS,
  MAIL_SECURITIES,
  WEBHOOK_FORMATS,
} from '#contract/terms/alerts.ts';

const kinds = z.array(z.enum(ALERT_KINDS));
const byId = z.object({ id: z.int() });
const outcome = z.object({ error: z.string().nullable().describe('Null if it arrived') });

const webhookFields = z.object({
  name: z.string().trim().min(1, 'is empty').max(100),
  url: z.url({ protocol: /^https?$/, error: 'is not an http or https address' }).max(2000),
  format: z.enum(WEBHOOK_FORMATS),
  frequency: z.enum(FREQUENCIES),
  kinds: kinds.min(1, 'holds no kind of alert'),
  enabled: z.boolean(),
});

const webhook = webhookFields.omit({ url: true }).extend({
  id: z.int(),
  host: z.string().describe('The rest of the address can hold a token, and is never shown again'),
});
export type WebhookRecord = z.output<typeof webhook>;

const mailServer = z.object({
  host: z
    .string()
    .trim()
    .regex(/^[\w.-]+$|^[\da-f]*:[\da-f]*:[\da-f:]*$/i, 'is not a host name or an address')
    .max(253),
  port: z.int().min(1).max(65_535),
  security: z.enum(MAIL_SECURITIES),
  authentication: z
    .enum(MAIL_AUTHENTICATIONS)
    .default('password')
    .describe('`oauth2` signs in with a token that is fetched with client credentials'),
  username: z.string().trim().max(200).default('').describe('With OAuth2, the sender unless given'),
  tokenUrl: z.string().trim().max(2000).default('').describe('For OAuth2, as are the next two'),
  clientId: z.string().trim().max(200).default(''),
  scope: z
    .string()
    .trim()
    .max(500)
    .default('')
    .describe('Microsoft 365’s is known, and may be left out'),
  sender: z
    .string()
    .trim()
    .regex(/^[^\s@<>,;"]+@[\w.-]+$/, 'is not an e-mail address'),
});

const preference = z.object({
  frequency: z.enum(FREQUENCIES),
  kinds: kinds.describe('None switches e-mail off'),
});

const delivery = z.object({
  id: z.int(),
  channel: z.enum(['webhook', 'email']),
  recipient: z.string(),
  alerts: z.int().describe('0 for a test'),
  state: z.enum(DELIVERY_STATES),
  attempts: z.int(),
  error: z.string().nullable(),
  createdAt: isoTime,
  nextAttemptAt: isoTime.nullable(),
});
export type DeliveryRecord = z.output<typeof delivery>;

export const deliveryRoutes = defineRoutes({
  'GET /api/v1/webhooks': {
    summary: 'The webhooks that receive alerts',
    access: 'admin',
    input: nothing,
    output: pageOf(webhook),
  },
  'POST /api/v1/webhooks': {
    summary: 'Add a webhook',
    access: 'admin',
    input: webhookFields.extend({
      format: webhookFields.shape.format.default('json'),
      frequency: webhookFields.shape.frequency.default('immediate'),
      kinds: webhookFields.shape.kinds.default([...ALERT_KINDS]),
      enabled: z.boolean().default(true),
    }),
    output: byId.extend({ secret: z.string().describe('Signs each delivery. It is shown once') }),
  },
  'POST /api/v1/webhooks/:id': {
    summary: 'Change a webhook',
    access: 'admin',
    input: webhookFields.partial().extend(byId.shape),
    output: success,
  },
  'DELETE /api/v1/webhooks/:id': {
    summary: 'Delete a webhook',
    access: 'admin',
    input: byId,
    output: success,
  },
  'POST /api/v1/webhooks/:id/test': {
    summary: 'Send a test to a webhook',
    access: 'admin',
    input: byId,
    output: outcome,
  },
  'GET /api/v1/mail-server': {
    summary: 'The SMTP server through which alerts are sent',
    access: 'admin',
    input: nothing,
    output: z.object({
      server: mailServer
        .extend({ hasPassword: z.boolean(), hasClientSecret: z.boolean() })
        .nullable(),
    }),
  },
  'PUT /api/v1/mail-server': {
    summary: 'Set the SMTP server',
    access: 'admin',
    input: mailServer.extend({
      password: z.string().max(1000).optional().describe('Left out, the saved one stays'),
      clientSecret: z
        .string()
        .trim()
        .max(1000)
        .optional()
        .describe('Left out, the saved one stays'),
    }),
    output: success,
  },
  'DELETE /api/v1/mail-server': {
    summary: 'Stop sending e-mail',
    access: 'admin',
    input: nothing,
    output: success,
  },
  'POST /api/v1/mail-server/test': {
    summary: 'Send a test e-mail to yourself',
    access: 'admin',
    input: nothing,
    output: outcome,
  },
  'GET /api/v1/account/alert-mail': {
    summary: 'Which alerts you get by e-mail, and when',
    access: 'viewer',
    input: nothing,
    output: preference.extend({ available: z.boolean().describe('A mail server is set') }),
  },
  'PUT /api/v1/account/alert-mail': {
    summary: 'Choose which alerts you get by e-mail, and when',
    access: 'viewer',
    input: preference,
    output: success,
  },
  'GET /api/v1/deliveries': {
    summary: 'The delivery log',
    access: 'admin',
    input: z.object({
      ...paging(['createdAt', 'recipient']),
      state: z.enum(DELIVERY_STATES).optional(),
    }),
    output: pageOf(delivery).extend({
      queued: z.int().describe('Alerts that wait for a daily delivery, or are held'),
      offline: z.boolean(),
    }),
  },
  'POST /api/v1/deliveries/:id/retry': {
    summary: 'Try a waiting or failed delivery again now',
    access: 'admin',
    input: byId,
    output: success,
  },
});
