import { randomUUID } from 'node:crypto';
import { hashPassword } from '#server/platform/auth/secrets.ts';
import { createApiKey, createUser, ensureTenant } from '#server/platform/auth/users.ts';
import { openConnection, queryBuilder } from '#server/platform/db/open.ts';
import { basic, clientOf } from '#testing/instance.ts';

const PASSWORD = 'correct horse battery';
const passwordHash = hashPassword(PASSWORD);

/** A user who can sign in, with a client that calls the API with their key. */
export function accountOf(url, { email, password, key }) {
  return { ...clientOf(url, { authorization: basic(email, key) }), email, password, key };
}

/** Writes to the server's database, since `spoor user add` takes a second each time. */
export async function addAccount({ url, dataDir }, organization, role) {
  const email = `${role}-${randomUUID().slice(0, 8)}@acme.example`;
  const user = { email, role, passwordHash: await passwordHash };
  const workspace = queryBuilder(openConnection(dataDir, 'workspace'));
  const { key } = await workspace.transaction().execute(async (db) => {
    const tenantId = await ensureTenant(db, organization);
    const userId = await createUser(db, { ...user, tenantId });
    return createApiKey(db, { tenantId, userId }, 'Test');
  });
  await workspace.destroy();
  return accountOf(url, { email, password: PASSWORD, key });
}
