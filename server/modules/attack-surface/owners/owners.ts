// An owner is text: a member's e-mail address or name, or the name of a team.
import { type RawBuilder, sql, type SqlBool } from 'kysely';
import type { Team } from '#contract/routes/attack-surface/ownership.ts';
import { selectUsers } from '#server/platform/auth/users.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { invalid } from '#server/platform/errors.ts';

function membersOf(db: WorkspaceDb, tenantId: number) {
  return selectUsers(db).where('tenantId', '=', tenantId).execute();
}

/** Whether the owner in a column is this user, or a team that they are in. */
export function isOwnedBy(db: WorkspaceDb, column: string, userId: number): RawBuilder<SqlBool> {
  return sql`lower(${sql.ref(column)}) in (
    select lower(email) from ${selectUsers(db).as('member')} where id = ${userId}
    union select lower(name) from ${selectUsers(db).as('member')} where id = ${userId}
    union select lower(name) from teamMembers join teams on teams.id = teamId
      where userId = ${userId})`;
}

async function isMember(db: WorkspaceDb, tenantId: number, owner: string): Promise<boolean> {
  const members = await membersOf(db, tenantId);
  const names = members.flatMap(({ email, name }) => [email, name.toLowerCase()]);
  return names.includes(owner.toLowerCase());
}

async function ensureTeam(db: WorkspaceDb, tenantId: number, name: string) {
  return db
    .insertInto('teams')
    .values({ tenantId, name })
    .onConflict((existing) => existing.doUpdateSet({ tenantId }))
    .returning(['id', 'name'])
    .executeTakeFirstOrThrow();
}

/** The owner as it is stored. A name that is nobody's yet becomes a team. */
export async function ensureOwner(
  db: WorkspaceDb,
  tenantId: number,
  text: string,
): Promise<string> {
  if (await isMember(db, tenantId, text)) return text;
  return (await ensureTeam(db, tenantId, text)).name;
}

/** Returns a way to give each owner one name for people to read. */
export async function loadOwnerNames(
  db: WorkspaceDb,
  tenantId: number,
): Promise<(owner: string | null) => string | null> {
  const names = new Map<string, string>();
  for (const { name } of await listTeams(db, tenantId)) names.set(name.toLowerCase(), name);
  for (const { email, name } of await membersOf(db, tenantId)) {
    if (name) names.set(email, name).set(name.toLowerCase(), name);
  }
  return (owner) => owner && (names.get(owner.toLowerCase()) ?? owner);
}

export async function listTeams(db: WorkspaceDb, tenantId: number): Promise<Team[]> {
  const teams = db.selectFrom('teams').where('teams.tenantId', '=', tenantId);
  const members = await teams
    .innerJoin('teamMembers', 'teamId', 'teams.id')
    .innerJoin(selectUsers(db).as('member'), 'member.id', 'userId')
    .select(['teamId', 'email'])
    .orderBy('email')
    .execute();

  return (await teams.select(['id', 'name']).orderBy('name').execute()).map((team) => ({
    ...team,
    members: members.filter(({ teamId }) => teamId === team.id).map(({ email }) => email),
  }));
}

/** Call it in a transaction. Returns the team's id. */
export async function saveTeam(
  db: WorkspaceDb,
  tenantId: number,
  { name, members }: Omit<Team, 'id'>,
): Promise<number> {
  if (await isMember(db, tenantId, name)) {
    throw invalid(`${name} is a member. Give the team another name.`, 'name');
  }
  const users = await membersOf(db, tenantId);
  const userIds = members.map((email) => {
    const user = users.find((each) => each.email === email.toLowerCase());
    if (!user) throw invalid(`${email} is not a member of this organization.`, 'members');
    return user.id;
  });

  const { id: teamId } = await ensureTeam(db, tenantId, name);
  await db.deleteFrom('teamMembers').where('teamId', '=', teamId).execute();
  for (const userId of new Set(userIds)) {
    await db.insertInto('teamMembers').values({ teamId, userId }).execute();
  }
  return teamId;
}
