import { z } from 'zod';
import { nothing, success } from '#contract/fields.ts';
import { defineRoutes, ROLES } from '#contract/route.ts';
import { email, newPassword, tenantName } from '#contract/user-fields.ts';

const signedInUser = z.object({
  id: z.int(),
  email: z.string(),
  name: z.string(),
  role: z.enum(ROLES),
  operator: z.boolean(),
  organization: z.string(),
});
export type SignedInUser = z.output<typeof signedInUser>;

export const session = z.object({
  user: signedInUser.nullable(),
  needsSetup: z.boolean().describe('No account exists yet'),
  demo: z.boolean().describe('The workspace holds demo data'),
  singleSignOn: z.boolean().describe('An OpenID Connect provider is set up'),
  demoSignIn: z
    .object({ email: z.string(), password: z.string() })
    .nullable()
    .describe('Set only on the throwaway instance of `spoor demo`'),
});
export type Session = z.output<typeof session>;

export const authRoutes = defineRoutes({
  'GET /api/v1/session': {
    summary: 'Who is signed in, and whether the instance has been set up',
    access: 'public',
    input: nothing,
    output: session,
  },
  'POST /api/v1/session': {
    summary: 'Sign in and receive a session cookie',
    access: 'public',
    input: z.object({
      email: z.string().max(320),
      password: z.string().max(1024),
      code: z
        .string()
        .max(64)
        .optional()
        .describe('A one-time code, for an account that uses them'),
    }),
    output: session,
  },
  'DELETE /api/v1/session': {
    summary: 'Sign out',
    access: 'public',
    input: nothing,
    output: success,
  },
  'POST /api/v1/setup': {
    summary: 'Create the operator with the one-time token from the first start, and sign in',
    access: 'public',
    input: z.object({
      token: z.string().max(200),
      email,
      password: newPassword,
      name: z.string().trim().max(100).default(''),
      organization: tenantName,
      demo: z.boolean().default(false).describe('Load demo data in the background'),
    }),
    output: session,
  },
  'GET /api/v1/openapi.json': {
    summary: 'This API as an OpenAPI 3.1 document',
    access: 'viewer',
    input: nothing,
    output: z.record(z.string(), z.unknown()),
  },
});
