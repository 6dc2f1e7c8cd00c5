import { LABEL_KINDS, type LabelKind } from '#contract/terms/labels.ts';
import type { DemoPart } from '#server/modules/demo/demo-part.ts';
import { DEMO_AUTHOR } from '#server/modules/demo/demo.ts';
import { createLabels, type NewLabel } from './edit-labels.ts';
import { listLabels } from './labels.ts';

const LABELS: Record<LabelKind, NewLabel[]> = {
  brand: [{ name: 'Larkspur Freight' }, { name: 'Larkspur Careers' }],
  organization: [{ name: 'IT Operations' }, { name: 'Marketing' }, { name: 'Engineering' }],
  tag: [
    { name: 'production', type: 'INVENTORY', color: 'green' },
    { name: 'staging', type: 'INVENTORY', color: 'yellow' },
    { name: 'legacy', type: 'INVENTORY', color: 'dark gray' },
    { name: 'customer-facing', type: 'INVENTORY', color: 'blue' },
    { name: 'remote-access', type: 'INVENTORY', color: 'indigo' },
    { name: 'phishing', type: 'EVENT', color: 'red' },
    { name: 'c2', type: 'EVENT', color: 'purple' },
    { name: 'look-alike', type: 'EVENT', color: 'orange' },
    { name: 'reviewed', type: 'EVENT', color: 'green-2' },
  ],
};

export const workspaceDemo: DemoPart = {
  async seed({ workspace }, { tenantId }) {
    for (const kind of LABEL_KINDS) {
      const own = await listLabels(workspace, tenantId, kind);
      const taken = new Set(own.map(({ name }) => name.toLowerCase()));
      const fresh = LABELS[kind]
        .filter(({ name }) => !taken.has(name.toLowerCase()))
        .map((label) => ({ ...label, demo: true }));
      if (fresh.length === 0) continue;
      await createLabels(workspace, { tenantId, username: DEMO_AUTHOR }, kind, fresh);
    }
  },
  async remove({ workspace }, tenantId) {
    await workspace
      .deleteFrom('labels')
      .where((where) => where.and({ tenantId, demo: 1 }))
      .execute();
  },
};
