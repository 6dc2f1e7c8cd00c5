import type { Module } from '#server/platform/module.ts';
import { readsOf } from '#server/platform/pool/heavy-routes.ts';
import { coverageMigration } from './coverage-tables.ts';
import { addComponentCves } from './cves/component-cves.ts';
import { holdsOutdatedCves } from './cves/read.ts';
import { cvesMigration, outdatedCvesMigration, supportDatesMigration } from './cves/tables.ts';
import { dropCves, writeCves, writeEpss, writeKev, writeSupportDates } from './cves/write.ts';
import { surfaceDemo } from './demo.ts';
import { surfaceFollower } from './evaluation/follower.ts';
import { lifeCycleMigration } from './findings/life-cycle-tables.ts';
import { expireTriageJob } from './findings/triage.ts';
import { effectsOf } from './import-effects.ts';
import {
  cveIndexMigration,
  evaluationCursorMigration,
  findingsMigration,
  formerDatesMigration,
} from './migrations.ts';
import { ownershipHandlers, ruleUses } from './owners/handlers.ts';
import { ownersMigration, rankMigration } from './owners/tables.ts';
import { futureFindingsMigration, vendorCascadeMigration } from './repairs.ts';
import { reportHandlers } from './report/handlers.ts';
import { pastMonthsMigration, steadyMonthsMigration } from './report/tables.ts';
import { cveHandlers } from './routes/cve-handlers.ts';
import { findingHandlers } from './routes/finding-handlers.ts';
import { specHandlers } from './routes/spec-handlers.ts';
import { surfaceHandlers } from './routes/surface-handlers.ts';
import { ownDomainHandlers } from './views/own-domains.ts';

const handlers = {
  ...specHandlers,
  ...surfaceHandlers,
  ...findingHandlers,
  ...cveHandlers,
  ...reportHandlers,
  ...ownDomainHandlers,
};

export const attackSurfaceModule: Module = {
  movable: true,
  heavy: [{ routes: readsOf(handlers), workspace: ['surfaceAssets'] }],
  migrations: [
    cvesMigration,
    formerDatesMigration,
    findingsMigration,
    evaluationCursorMigration,
    vendorCascadeMigration,
    futureFindingsMigration,
    coverageMigration,
    supportDatesMigration,
    lifeCycleMigration,
    ownersMigration,
    rankMigration,
    outdatedCvesMigration,
    pastMonthsMigration,
    cveIndexMigration,
    steadyMonthsMigration,
  ],
  handlers: { ...handlers, ...ownershipHandlers },
  labelUses: ruleUses,
  jobs: [expireTriageJob],
  followers: [surfaceFollower],
  referenceWriters: {
    cve: writeCves,
    kev: writeKev,
    epss: writeEpss,
    'support-dates': writeSupportDates,
  },
  dropSource: (services, source) => dropCves(services.reference, source.id),
  holdsOutdated: ({ reference }, source) => holdsOutdatedCves(reference, source.id),
  describeAsset: addComponentCves,
  effectsOf,
  demo: surfaceDemo,
};
