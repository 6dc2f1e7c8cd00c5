import type { Updateable } from 'kysely';
import type { Role } from '#contract/route.ts';
import { bit } from '#server/platform/db/sql.ts';
import type { WorkspaceDb, WorkspaceTables } from '#server/platform/db/tables.ts';
import { untilWrite } from '#server/platform/db/until-write.ts';
import { conflict } from '#server/platform/errors.ts';
import type { Caller } from './caller.ts';
import { hashToken, newToken } from './secrets.ts';

export interface NewUser {
  tenantId: number;
  email: string;
  role: Role;
  name?: string;
  passwordHash?: string | null;
}

/** Every user without the password's hash, to narrow further or to join as a subquery. */
export function selectUsers(db: WorkspaceDb) {
  return db
    .selectFrom('users')
    .select([
      'id',
      'tenantId',
      'email',
      'name',
      'role',
      'operator',
      'active',
      'createdAt',
      'lastActiveAt',
    ]);
}

export type User = NonNullable<Awaited<ReturnType<typeof userWithEmail>>>;

/** Deactivated members included, by e-mail address. */
export function usersOf(db: WorkspaceDb, tenantId: number): Promise<User[]> {
  return selectUsers(db).where('tenantId', '=', tenantId).orderBy('email').execute();
}

export function getUser(db: WorkspaceDb, id: number): Promise<User> {
  return selectUsers(db).where('id', '=', id).executeTakeFirstOrThrow();
}

export function userWithEmail(db: WorkspaceDb, email: string) {
  return selectUsers(db).where('email', '=', email).executeTakeFirst();
}

export async function updateUser(
  db: WorkspaceDb,
  id: number,
  change: Updateable<WorkspaceTables['users']>,
): Promise<void> {
  await db.updateTable('users').set(change).where('id', '=', id).execute();
}

export async function hasUsers(db: WorkspaceDb): Promise<boolean> {
  return (await db.selectFrom('users').select('id').limit(1).executeTakeFirst()) !== undefined;
}

/** The id of the tenant with this name, which is created if need be. */
export async function ensureTenant(db: WorkspaceDb, name: string): Promise<number> {
  const known = await db
    .selectFrom('tenants')
    .select('id')
    .where('name', '=', name)
    .executeTakeFirst();
  if (known) return known.id;
  const created = db.insertInto('tenants').values({ name, createdAt: Date.now() }).returning('id');
  return (await created.executeTakeFirstOrThrow()).id;
}

export async function checkEmailIsFree(db: WorkspaceDb, email: string): Promise<void> {
  if (await userWithEmail(db, email)) {
    throw conflict(`There is already an account for ${email}.`, 'email');
  }
}

/** Returns the user's id. The instance's first user is its operator. Call it in a transaction. */
export async function createUser(db: WorkspaceDb, user: NewUser): Promise<number> {
  const { tenantId, email, role, name = '', passwordHash = null } = user;
  await checkEmailIsFree(db, email);
  const operator = bit(!(await hasUsers(db)));
  const { id } = await db
    .insertInto('users')
    .values({ tenantId, email, role, name, passwordHash, operator, createdAt: Date.now() })
    .returning('id')
    .executeTakeFirstOrThrow();
  return id;
}

type KeyOwner = { tenantId: number } & ({ userId: number } | { sourceId: number });

/** The key is returned this once: only its hash is stored. */
export async function createApiKey(
  db: WorkspaceDb,
  owner: KeyOwner,
  name: string,
): Promise<{ id: number; key: string }> {
  const key = newToken();
  const { id } = await db
    .insertInto('apiKeys')
    .values({ ...owner, name, keyHash: hashToken(key), createdAt: Date.now() })
    .returning('id')
    .executeTakeFirstOrThrow();
  return { id, key };
}

/** Read for each request, so that a demotion or a deactivation holds at once. */
export async function loadCaller(
  db: WorkspaceDb,
  userId: number,
  via: Caller['via'],
): Promise<Caller | null> {
  const user = await untilWrite(db, `user ${userId}`, () =>
    db
      .selectFrom('users')
      .innerJoin('tenants', 'tenants.id', 'users.tenantId')
      .select(['tenantId', 'email as username', 'users.name', 'role', 'operator'])
      .select('tenants.name as tenantName')
      .where('users.id', '=', userId)
      .where('active', '=', 1)
      .executeTakeFirst(),
  );
  return user ? { ...user, userId, via, operator: user.operator === 1 } : null;
}

/** Someone who joined through single sign-on has none. */
export async function hasPassword(db: WorkspaceDb, userId: number): Promise<boolean> {
  const user = db.selectFrom('users').select('passwordHash').where('id', '=', userId);
  return (await user.executeTakeFirstOrThrow()).passwordHash !== null;
}
