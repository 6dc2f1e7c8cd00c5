import { intrusionFiles } from '#server/demo/intrusion-files.ts';
import { office } from '#server/demo/story.ts';
import type { DemoPart } from '#server/modules/demo/demo-part.ts';
import { oneOf } from '#server/platform/db/sql.ts';

export const machinesDemo: DemoPart = {
  files: intrusionFiles,

  async seed({ workspace }, { tenantId }) {
    const labels = office.devices.flatMap(({ mac, label = null, owner }) =>
      owner ? { tenantId, device: mac, label, owner } : [],
    );
    await workspace.replaceInto('machineLabels').values(labels).execute();
  },

  async remove({ workspace }, tenantId) {
    const devices = office.devices.map(({ mac }) => mac);
    await workspace
      .deleteFrom('machineLabels')
      .where('tenantId', '=', tenantId)
      .where(oneOf('device', devices))
      .execute();
  },
};
