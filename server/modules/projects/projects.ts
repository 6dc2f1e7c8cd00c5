import { type RawBuilder, type Selectable, sql, type SqlBool } from 'kysely';
import type { Visibility } from '#contract/terms/projects.ts';
import { type Caller, hasRole } from '#server/platform/auth/caller.ts';
import { selectTenants } from '#server/platform/auth/tenants.ts';
import { selectUsers } from '#server/platform/auth/users.ts';
import { bit, oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb, WorkspaceTables } from '#server/platform/db/tables.ts';
import { conflict, forbidden, notFound } from '#server/platform/errors.ts';

export interface Project extends Selectable<WorkspaceTables['projects']> {
  creator: string;
  organization: string;
  owner: string;
  /** It is another organization's, and public. */
  foreign: boolean;
}

/** A public project shows its work to other organizations, but not its staff. */
export function creditOf(
  project: Pick<Project, 'foreign' | 'organization'>,
  person: string,
): string {
  return project.foreign ? project.organization : person;
}

/** The condition on `projects` for those that a user may read. Every read goes through it. */
export function visibleTo(user: Pick<Caller, 'tenantId' | 'userId'>): RawBuilder<SqlBool> {
  return sql`(not projects.deleted and (projects.visibility = 'public' or (projects.tenantId = ${user.tenantId} and (
    projects.visibility = 'private' or projects.creatorId = ${user.userId} or exists (
      select 1 from projectMembers as member
      where member.projectId = projects.id
        and member.part = 'collaborator' and member.userId = ${user.userId}
    )
  ))))`;
}

export interface ProjectFilter {
  ids?: readonly number[];
  guids?: readonly string[];
  /** Matches the organization or the creator. */
  owner?: string;
  creator?: string;
  organization?: string;
  visibility?: Visibility;
  featured?: boolean;
}

/** The projects that the caller may read, oldest first. */
export async function listProjects(
  db: WorkspaceDb,
  caller: Caller,
  { ids, guids, owner, creator, organization, visibility, featured }: ProjectFilter = {},
): Promise<Project[]> {
  const person = (name: string): string => (name === 'me' ? caller.username : name.toLowerCase());
  // The name that the caller is shown, so that no filter can confirm a guessed address.
  const shownCreator = sql<string>`iif(projects.tenantId = ${caller.tenantId}, users.email, tenants.name)`;
  let query = db
    .selectFrom('projects')
    .innerJoin(selectUsers(db).as('users'), 'users.id', 'projects.creatorId')
    .innerJoin(selectTenants(db).as('tenants'), 'tenants.id', 'projects.tenantId')
    .selectAll('projects')
    .select([shownCreator.as('creator'), 'tenants.name as organization'])
    .where(visibleTo(caller))
    .orderBy('projects.id');
  if (ids) query = query.where(oneOf('projects.id', ids));
  if (guids) query = query.where(oneOf('projects.guid', guids));
  if (creator) query = query.where(sql`lower(${shownCreator})`, '=', person(creator));
  if (organization) query = query.where('tenants.name', '=', organization);
  if (visibility) query = query.where('visibility', '=', visibility);
  if (featured !== undefined) query = query.where('featured', '=', bit(featured));
  if (owner) {
    query = query.where((where) =>
      where.or([where(shownCreator, '=', person(owner)), where('tenants.name', '=', owner)]),
    );
  }
  return (await query.execute()).map((row) => ({
    ...row,
    foreign: row.tenantId !== caller.tenantId,
    owner: row.visibility === 'analyst' ? row.creator : row.organization,
  }));
}

export async function findProject(db: WorkspaceDb, caller: Caller, guid: string): Promise<Project> {
  const [project] = await listProjects(db, caller, { guids: [guid] });
  if (!project) throw notFound(`The project ${guid}`);
  return project;
}

/** Of a project that the caller can read. */
export function mayEdit(caller: Caller, project: Project): boolean {
  return project.tenantId === caller.tenantId && hasRole(caller, 'analyst');
}

/** To decide who sees a project, and to delete it. */
export function mayManage(caller: Caller, project: Project): boolean {
  const isInCharge = project.creatorId === caller.userId || hasRole(caller, 'admin');
  return mayEdit(caller, project) && isInCharge;
}

export function checkEditable(caller: Caller, project: Project): void {
  if (mayEdit(caller, project)) return;
  throw forbidden(`Only analysts of ${project.organization} may change "${project.name}".`);
}

export function checkManageable(caller: Caller, project: Project): void {
  checkEditable(caller, project);
  if (mayManage(caller, project)) return;
  throw forbidden(`Only ${project.creator} or an admin may share or delete "${project.name}".`);
}

/** Throws unless the caller may change what the project holds. */
export function checkOpen(caller: Caller, project: Project): void {
  checkEditable(caller, project);
  if (!project.active) throw conflict(`"${project.name}" is archived. Restore it to change it.`);
}

/** A project whose contents the caller may change. */
export async function openProject(db: WorkspaceDb, caller: Caller, guid: string): Promise<Project> {
  const project = await findProject(db, caller, guid);
  checkOpen(caller, project);
  return project;
}
