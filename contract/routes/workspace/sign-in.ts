import { z } from 'zod';
import { isoTime, nothing, success } from '#contract/fields.ts';
import { defineRoutes } from '#contract/route.ts';
import { session } from './auth.ts';

const withCode = z.object({ code: z.string().trim().min(1, 'Enter a code').max(64) });

const departure = z.object({ url: z.string(), ticket: z.string() });

export const signInRoutes = defineRoutes({
  'POST /api/v1/sso/start': {
    summary: 'Begin single sign-on: where to send the browser, and a ticket for it to keep',
    access: 'public',
    input: z.object({
      invitation: z
        .string()
        .max(200)
        .optional()
        .describe('The token of an invitation, which whoever signs on then accepts'),
    }),
    output: departure,
  },
  'POST /api/v1/sso/finish': {
    summary: 'End single sign-on with the ticket and the query string that the provider sent back',
    access: 'public',
    input: z.object({ ticket: z.string().max(2048), query: z.string().max(8192) }),
    output: session,
  },
  'GET /api/v1/account/sso': {
    summary: 'Who you are at the sign-in provider, if your account is linked to it',
    access: 'viewer',
    input: nothing,
    output: z.object({
      hasPassword: z.boolean(),
      links: z.array(
        z.object({
          issuer: z.string(),
          subject: z.string(),
          label: z.string().describe('What the provider calls you. It decides nothing'),
          linkedAt: isoTime.nullable(),
        }),
      ),
    }),
  },
  'POST /api/v1/account/sso': {
    summary: 'Begin a single sign-on that links your account; only from a browser session',
    access: 'viewer',
    input: z.object({
      current: z.string().min(1, 'Enter your password').max(1024).describe('Your password'),
      code: z.string().trim().max(64).optional().describe('A one-time code, if they are on'),
    }),
    output: departure,
  },
  'DELETE /api/v1/account/sso': {
    summary: 'Unlink your account from the provider; only from a browser session',
    access: 'viewer',
    input: nothing,
    output: success,
  },
  'GET /api/v1/account/codes': {
    summary: 'Whether signing in with a password also needs a one-time code',
    access: 'viewer',
    input: nothing,
    output: z.object({ enabled: z.boolean(), recoveryCodesLeft: z.int() }),
  },
  'PUT /api/v1/account/codes': {
    summary: 'Get a new secret for an authenticator app; only from a browser session',
    access: 'viewer',
    input: nothing,
    output: z.object({ setupKey: z.string(), uri: z.string() }),
  },
  'POST /api/v1/account/codes': {
    summary: 'Turn one-time codes on with a first code, and receive the recovery codes once',
    access: 'viewer',
    input: withCode,
    output: z.object({ recoveryCodes: z.array(z.string()) }),
  },
  'DELETE /api/v1/account/codes': {
    summary: 'Turn one-time codes off, with a current code or a recovery code',
    access: 'viewer',
    input: withCode,
    output: success,
  },
});
