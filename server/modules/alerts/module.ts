import type { Module } from '#server/platform/module.ts';
import { alertHandlers } from './alert-handlers.ts';
import { deliveryHandlers } from './delivery/handlers.ts';
import { deliveryJob, scheduleDelivery } from './delivery/job.ts';
import { mailOAuthMigration } from './delivery/mail-settings.ts';
import { diagnoseMail } from './delivery/mail.ts';
import { alertsDemo } from './demo.ts';
import { alertTagUses, followMatchDecision } from './edit-alerts.ts';
import { alertOwners, fixMailMigration } from './fix-notices.ts';
import { effectsOf } from './import-effects.ts';
import { followMarks, lookAlikeMailMigration } from './look-alike-alerts.ts';
import { followMonitors } from './monitors/follower.ts';
import { refreshJob, scheduleRefresh } from './monitors/refresh.ts';
import { alertOnRaised } from './raised.ts';
import { alertOnSilence } from './silence.ts';
import {
  alertsByTimeMigration,
  alertsMigration,
  matchAlertsMigration,
  alertCursorMigration,
  keptAlertsMigration,
  futureAlertsMigration,
  registryDatesMigration,
} from './tables.ts';
import { alertTalliesMigration } from './tallies.ts';
import { withdrawAlerts } from './withdraw.ts';

export const alertsModule: Module = {
  movable: true,
  migrations: [
    alertsMigration,
    matchAlertsMigration,
    alertCursorMigration,
    keptAlertsMigration,
    futureAlertsMigration,
    fixMailMigration,
    registryDatesMigration,
    lookAlikeMailMigration,
    mailOAuthMigration,
    alertsByTimeMigration,
    alertTalliesMigration,
  ],
  handlers: { ...alertHandlers, ...deliveryHandlers },
  jobs: [deliveryJob, refreshJob],
  followers: [
    {
      name: 'alerts',
      async follow(services, changeLog) {
        await followMonitors(services, changeLog);
        await alertOnRaised(services.workspace);
        await alertOwners(services.workspace);
        await alertOnSilence(services);
        await scheduleRefresh(services.workspace);
        await scheduleDelivery(services);
      },
    },
  ],
  afterUndo: withdrawAlerts,
  onMatchDecision: followMatchDecision,
  onLookAlikesMarked: followMarks,
  labelUses: alertTagUses,
  effectsOf,
  diagnose: diagnoseMail,
  demo: alertsDemo,
  onServe: scheduleDelivery,
};
