import type { z } from 'zod';
import type {
  brandRecord,
  organizationRecord,
  tagRecord,
} from '#contract/routes/workspace/workspace.ts';
import type { Label } from './labels.ts';

/** The fields of all three wire forms. A route's output picks those of its own. */
export type LabelRecord = z.output<typeof brandRecord> &
  z.output<typeof organizationRecord> &
  z.output<typeof tagRecord>;

export function toLabelRecord(label: Label): LabelRecord {
  const { id, name, createdAt, updatedAt } = label;
  return {
    id,
    name,
    status: 'ACTIVE',
    createdAt,
    updatedAt,
    workspaceID: label.tenantId,
    workspaceBrandID: id,
    workspaceOrganizationID: id,
    workspaceTagID: id,
    workspaceTagType: label.type ?? 'INVENTORY',
    color: label.color ?? 'gray',
  };
}
