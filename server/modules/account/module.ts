import type { Module } from '#server/platform/module.ts';
import { accountHandlers } from './account-handlers.ts';
import { accountDemo } from './demo.ts';
import { memberHandlers } from './member-handlers.ts';
import { searchMeterOf } from './search-meter.ts';
import { signInHandlers } from './sign-in/handlers.ts';
import { sessionHandlers } from './sign-in/sessions.ts';
import { identityLabelsMigration, signInMigration } from './sign-in/tables.ts';
import { accountMigration } from './tables.ts';

export const accountModule: Module = {
  migrations: [signInMigration, accountMigration, identityLabelsMigration],
  handlers: { ...sessionHandlers, ...signInHandlers, ...accountHandlers, ...memberHandlers },
  demo: accountDemo,
  beforeLookup: (services, caller, lookup) => searchMeterOf(services).count(caller, lookup),
  onServe: async (services) => () => searchMeterOf(services).flush(),
};
