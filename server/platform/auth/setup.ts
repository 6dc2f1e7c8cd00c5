import { pages } from '#contract/pages.ts';
import { conflict, forbidden } from '#server/platform/errors.ts';
import { perInstance, type Services } from '#server/platform/services.ts';
import { audit } from './audit.ts';
import { hashPassword, hashToken, newToken } from './secrets.ts';
import { createUser, ensureTenant, hasUsers } from './users.ts';

/** Kept in memory only, so each start prints a new link and voids the last. */
const setupTokenOf = perInstance(newToken);

/** The link that creates the operator, or null once there is an account. */
export async function setupLink(services: Services): Promise<string | null> {
  if (await hasUsers(services.workspace)) return null;
  return services.config.baseUrl + pages.setup(setupTokenOf(services));
}

interface Setup {
  token: string;
  email: string;
  password: string;
  name: string;
  organization: string;
}

/** Returns the id of the operator. */
export async function createOperator(services: Services, setup: Setup): Promise<number> {
  const { token, email, password, name, organization } = setup;
  if (hashToken(token) !== hashToken(setupTokenOf(services))) {
    throw forbidden(
      'This link is not the current one. Use the link that Spoor printed at its last start.',
    );
  }
  const passwordHash = await hashPassword(password);

  return services.workspace.transaction().execute(async (db) => {
    if (await hasUsers(db)) {
      throw conflict('This instance has already been set up. Sign in instead.');
    }
    // A command may have imported data into a first tenant before anyone signed in.
    const first = await db.selectFrom('tenants').select('id').orderBy('id').executeTakeFirst();
    if (first) {
      await db
        .updateTable('tenants')
        .set({ name: organization })
        .where('id', '=', first.id)
        .execute();
    }
    const tenantId = await ensureTenant(db, organization);
    await audit(
      db,
      { tenantId, username: email },
      { action: 'instance.set-up', target: organization },
    );
    return createUser(db, { tenantId, email, name, role: 'admin', passwordHash });
  });
}
