import { demoModule } from '#server/modules/demo/module.ts';
import { authModule } from '#server/platform/auth/module.ts';
import { jobsModule } from '#server/platform/jobs/module.ts';
import type { Module } from '#server/platform/module.ts';
import { outboundModule } from '#server/platform/outbound/module.ts';
import { accountModule } from './account/module.ts';
import { alertsModule } from './alerts/module.ts';
import { attackSurfaceModule } from './attack-surface/module.ts';
import { certificatesModule } from './certificates/module.ts';
import { dataModule } from './data/module.ts';
import { graphModule } from './graph/module.ts';
import { hostsModule } from './hosts/module.ts';
import { eventsModule } from './intel/events/module.ts';
import { machinesModule } from './intel/machines/module.ts';
import { matchesModule } from './intel/matches/module.ts';
import { intelModule } from './intel/module.ts';
import { reputationModule } from './intel/reputation/module.ts';
import { standingModule } from './intel/standing/module.ts';
import { inventoryModule } from './inventory/module.ts';
import { listsModule } from './lists/module.ts';
import { liveModule } from './live/module.ts';
import { lookAlikesModule } from './look-alikes/module.ts';
import { lookupModule } from './lookup/module.ts';
import { networksModule } from './networks/module.ts';
import { operationsModule } from './operations/module.ts';
import { pivotsModule } from './pivots/module.ts';
import { projectsModule } from './projects/module.ts';
import { rankingsModule } from './rankings/module.ts';
import { sharingModule } from './sharing/module.ts';
import { whoisModule } from './whois/module.ts';
import { workspaceModule } from './workspace/module.ts';

/** A module comes after those whose derived data it reads: followers run in this order. */
export const modules: readonly Module[] = [
  authModule,
  jobsModule,
  outboundModule,
  dataModule,
  demoModule,
  networksModule,
  rankingsModule,
  lookupModule,
  certificatesModule,
  whoisModule,
  hostsModule,
  intelModule,
  matchesModule,
  eventsModule,
  machinesModule,
  reputationModule,
  standingModule,
  pivotsModule,
  accountModule,
  workspaceModule,
  projectsModule,
  graphModule,
  inventoryModule,
  attackSurfaceModule,
  listsModule,
  sharingModule,
  liveModule,
  lookAlikesModule,
  alertsModule,
  operationsModule,
];
