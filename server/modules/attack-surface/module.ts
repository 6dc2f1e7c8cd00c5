import { weighedBy, weighRows } from '#server/platform/heavy/weigh.ts';
import type { Call, Module } from '#server/platform/module.ts';
import { cveHandlers } from './cve-handlers.ts';
import { addComponentCves } from './cves/component-cves.ts';
import { cvesMigration } from './cves/tables.ts';
import { dropCves, writeCves, writeEpss, writeKev } from './cves/write.ts';
import { surfaceDemo } from './demo.ts';
import { surfaceFollower } from './evaluation/follower.ts';
import { findingHandlers } from './finding-handlers.ts';
import { expireTriageJob } from './findings/triage.ts';
import { specHandlers } from './spec-handlers.ts';
import { findingsMigration, evaluationCursorMigration } from './tables.ts';

function scanOfSurface({ services, caller }: Call<unknown>): Promise<void> {
  const assets = services.workspace
    .selectFrom('surfaceAssets')
    .where('tenantId', '=', caller.tenantId);
  return weighRows(services, 'scanned', assets);
}

export const attackSurfaceModule: Module = {
  movable: true,
  migrations: [cvesMigration, findingsMigration, evaluationCursorMigration],
  handlers: weighedBy(scanOfSurface, { ...specHandlers, ...findingHandlers, ...cveHandlers }),
  jobs: [expireTriageJob],
  followers: [surfaceFollower],
  referenceWriters: { cve: writeCves, kev: writeKev, epss: writeEpss },
  dropSource: (services, source) => dropCves(services.reference, source.id),
  describeAsset: addComponentCves,
  demo: surfaceDemo,
};
