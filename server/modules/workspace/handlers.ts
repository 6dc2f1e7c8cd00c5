import type { workspaceRoutes } from '#contract/routes/workspace/workspace.ts';
import type { LabelKind } from '#contract/terms/labels.ts';
import type { Call, Handlers } from '#server/platform/module.ts';
import { changeLabels, createLabels, deleteLabels } from './edit-labels.ts';
import { toLabelRecord } from './label-records.ts';
import { listLabels, withUses } from './labels.ts';

/** A request lists its items under the plural of their kind. */
type BulkCall<Kind extends LabelKind, Items> = Call<Record<`${Kind}s`, Items>>;

const listing =
  (kind: LabelKind) =>
  async ({ services, caller }: Call<object>) =>
    (await listLabels(services.workspace, caller.tenantId, kind)).map(toLabelRecord);

const creating =
  <Kind extends LabelKind>(kind: Kind) =>
  async ({ services, caller, input }: BulkCall<Kind, Parameters<typeof createLabels>[3]>) =>
    (await createLabels(services.workspace, caller, kind, input[`${kind}s`])).map(toLabelRecord);

const changing =
  <Kind extends LabelKind>(kind: Kind) =>
  async ({ services, caller, input }: BulkCall<Kind, Parameters<typeof changeLabels>[3]>) =>
    (await changeLabels(services, caller, kind, input[`${kind}s`])).map(toLabelRecord);

const deleting =
  <Kind extends LabelKind>(kind: Kind) =>
  async ({ services, caller, input }: BulkCall<Kind, Parameters<typeof deleteLabels>[3]>) =>
    (await deleteLabels(services, caller, kind, input[`${kind}s`])).map((label) => ({
      ...toLabelRecord(label),
      status: 'DELETED' as const,
      uses: label.uses,
    }));

export const workspaceHandlers: Handlers<typeof workspaceRoutes> = {
  'GET /v0/workspace/brand': listing('brand'),
  'POST /v0/workspace/brand': creating('brand'),
  'PUT /v0/workspace/brand': changing('brand'),
  'DELETE /v0/workspace/brand': deleting('brand'),

  'GET /v0/workspace/organization': listing('organization'),
  'POST /v0/workspace/organization': creating('organization'),
  'PUT /v0/workspace/organization': changing('organization'),
  'DELETE /v0/workspace/organization': deleting('organization'),

  'GET /v0/workspace/tag': listing('tag'),
  'POST /v0/workspace/tag': creating('tag'),
  'PUT /v0/workspace/tag': changing('tag'),
  'DELETE /v0/workspace/tag': deleting('tag'),

  async 'GET /api/v1/labels'({ services: { workspace, modules }, caller, input }) {
    const labels = await listLabels(workspace, caller.tenantId, input.kind);
    return { results: await withUses(workspace, modules, labels) };
  },
};
