import { z } from 'zod';
import { nothing, success } from '#contract/fields.ts';
import { defineRoutes } from '#contract/route.ts';
import { MOST_DAYS_TO_FIX, OWNER_LABEL_KINDS } from '#contract/terms/findings.ts';

const days = z.int().min(1).max(MOST_DAYS_TO_FIX);
const duePeriods = z.object({ high: days, medium: days, low: days });
const ownerName = z.string().trim().min(1).max(200);

const team = z.object({
  id: z.int(),
  name: z.string(),
  members: z.array(z.string()).describe('Their e-mail addresses'),
});
export type Team = z.output<typeof team>;

const ruleFields = z.object({
  kind: z.enum(OWNER_LABEL_KINDS),
  label: z.string().trim().min(1).max(200).describe('The name of the tag or brand'),
  owner: ownerName.describe('A member’s e-mail address or a team’s name'),
});
const rule = ruleFields.extend({ id: z.int() });
export type OwnerRule = z.output<typeof rule>;

export const ownershipRoutes = defineRoutes({
  'GET /api/v1/attack-surface/due-periods': {
    summary: 'The days allowed for a fix, by priority',
    access: 'viewer',
    input: nothing,
    output: duePeriods,
  },
  'PUT /api/v1/attack-surface/due-periods': {
    summary: 'Set the days allowed for a fix. The due dates of open fixes follow',
    access: 'admin',
    input: duePeriods,
    output: success,
  },
  'GET /api/v1/attack-surface/owners': {
    summary: 'The teams, and the rules that assign fixes, strongest first',
    access: 'viewer',
    input: nothing,
    output: z.object({ teams: z.array(team), rules: z.array(rule) }),
  },
  'PUT /api/v1/attack-surface/teams': {
    summary: 'Create a team, or set the members of the team of that name',
    access: 'analyst',
    input: z.object({ name: ownerName, members: z.array(z.string().trim()).max(1000) }),
    output: success.extend({ id: z.int() }),
  },
  'DELETE /api/v1/attack-surface/teams/:id': {
    summary: 'Delete a team and its rules, and unassign its fixes',
    access: 'analyst',
    input: z.object({ id: z.int() }),
    output: success,
  },
  'PUT /api/v1/attack-surface/owner-rules': {
    summary: 'Give the fixes of every asset with a tag or brand to an owner',
    access: 'analyst',
    input: ruleFields,
    output: success.extend({ id: z.int() }),
  },
  'DELETE /api/v1/attack-surface/owner-rules/:id': {
    summary: 'Delete a rule',
    access: 'analyst',
    input: z.object({ id: z.int() }),
    output: success,
  },
});
