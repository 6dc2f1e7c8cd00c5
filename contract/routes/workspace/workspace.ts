import { z } from 'zod';
import { bulk, nothing } from '#contract/fields.ts';
import { defineRoutes } from '#contract/route.ts';
import { LABEL_KINDS, TAG_COLORS, TAG_TYPES } from '#contract/terms/labels.ts';

const name = z.string().trim().min(1, 'Enter a name').max(100);
const color = z.string().describe(`One of ${TAG_COLORS.join(', ')}`);
const tagType = z.enum(TAG_TYPES);

const choice = z.object({ id: z.int().optional(), name: name.optional() });
const tagChoice = choice.extend({ type: tagType.optional() });
const renaming = choice.extend({ changedName: name });
const tagChange = tagChoice.extend({ changedName: name, color: color.optional() });
const newTag = z.object({ name, color, type: tagType.default('INVENTORY') });

const labelRecord = z.object({
  id: z.int(),
  name: z.string(),
  status: z.enum(['ACTIVE', 'DELETED']),
  workspaceID: z.int(),
  createdAt: z.int().describe('Epoch milliseconds'),
  updatedAt: z.int().describe('Epoch milliseconds'),
});
export const brandRecord = labelRecord.extend({ workspaceBrandID: z.int() });
export const organizationRecord = labelRecord.extend({ workspaceOrganizationID: z.int() });
export const tagRecord = labelRecord.extend({
  workspaceTagID: z.int(),
  workspaceTagType: tagType,
  color: z.enum(TAG_COLORS),
});

const uses = z
  .array(z.object({ noun: z.string(), count: z.int() }))
  .describe('What carries the label, such as 3 of "asset"');

const labelInUse = z.object({
  id: z.int(),
  name: z.string(),
  type: tagType.nullable(),
  color: z.enum(TAG_COLORS).nullable(),
  updatedAt: z.int(),
  uses,
});
export type LabelInUse = z.output<typeof labelInUse>;

export const workspaceRoutes = defineRoutes({
  'GET /v0/workspace/brand': {
    summary: 'The brands of the workspace',
    access: 'viewer',
    input: nothing,
    output: z.array(brandRecord),
  },
  'POST /v0/workspace/brand': {
    summary: 'Create brands: all of them, or none',
    access: 'admin',
    input: z.object({ brands: bulk(z.object({ name })) }),
    output: z.array(brandRecord),
  },
  'PUT /v0/workspace/brand': {
    summary: 'Rename brands, each chosen by id or name',
    access: 'admin',
    input: z.object({ brands: bulk(renaming) }),
    output: z.array(brandRecord),
  },
  'DELETE /v0/workspace/brand': {
    summary: 'Delete brands, and take them off what carries them',
    access: 'admin',
    input: z.object({ brands: bulk(choice) }),
    output: z.array(brandRecord.extend({ uses })),
  },
  'GET /v0/workspace/organization': {
    summary: 'The business units that label assets',
    access: 'viewer',
    input: nothing,
    output: z.array(organizationRecord),
  },
  'POST /v0/workspace/organization': {
    summary: 'Create business units: all of them, or none',
    access: 'admin',
    input: z.object({ organizations: bulk(z.object({ name })) }),
    output: z.array(organizationRecord),
  },
  'PUT /v0/workspace/organization': {
    summary: 'Rename business units, each chosen by id or name',
    access: 'admin',
    input: z.object({ organizations: bulk(renaming) }),
    output: z.array(organizationRecord),
  },
  'DELETE /v0/workspace/organization': {
    summary: 'Delete business units, and take them off what carries them',
    access: 'admin',
    input: z.object({ organizations: bulk(choice) }),
    output: z.array(organizationRecord.extend({ uses })),
  },
  'GET /v0/workspace/tag': {
    summary: 'The tags of the workspace',
    access: 'viewer',
    input: nothing,
    output: z.array(tagRecord),
  },
  'POST /v0/workspace/tag': {
    summary: 'Create tags: all of them, or none',
    access: 'admin',
    input: z.object({ tags: bulk(newTag) }),
    output: z.array(tagRecord),
  },
  'PUT /v0/workspace/tag': {
    summary: 'Rename and recolour tags, each chosen by id, or by name and type',
    access: 'admin',
    input: z.object({ tags: bulk(tagChange) }),
    output: z.array(tagRecord),
  },
  'DELETE /v0/workspace/tag': {
    summary: 'Delete tags, and take them off what carries them',
    description:
      'As for brands and business units, the call applies wholly or not at all. Each deleted ' +
      'item has the status `DELETED`, and `uses`.',
    access: 'admin',
    input: z.object({ tags: bulk(tagChoice) }),
    output: z.array(tagRecord.extend({ uses })),
  },
  'GET /api/v1/labels': {
    summary: 'Brands, business units or tags, with what carries each',
    access: 'viewer',
    input: z.object({ kind: z.enum(LABEL_KINDS) }),
    output: z.object({ results: z.array(labelInUse) }),
  },
});
