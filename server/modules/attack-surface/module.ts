import type { Module } from '#server/module.ts';
import { cveHandlers } from './cve-handlers.ts';
import { cvesMigration } from './cves/tables.ts';
import { dropCves, writeCves, writeEpss, writeKev } from './cves/write.ts';
import { surfaceDemo } from './demo.ts';
import { surfaceFollower } from './evaluation/follower.ts';
import { findingHandlers } from './finding-handlers.ts';
import { expireTriageJob } from './findings/triage.ts';
import { specHandlers } from './spec-handlers.ts';
import { findingsMigration } from './tables.ts';

export const attackSurfaceModule: Module = {
  migrations: [cvesMigration, findingsMigration],
  handlers: { ...specHandlers, ...findingHandlers, ...cveHandlers },
  jobs: [expireTriageJob],
  followers: [surfaceFollower],
  referenceWriters: { cve: writeCves, kev: writeKev, epss: writeEpss },
  dropSource: (services, source) => dropCves(services.reference, source.id),
  demo: surfaceDemo,
};
