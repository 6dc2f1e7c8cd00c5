import type { ContactLevel, Party } from '#contract/terms/live.ts';
import type { WorkspaceDb, WorkspaceTables } from '#server/platform/db/tables.ts';
import type { Services } from '#server/platform/services.ts';

export interface Contact {
  offline: boolean;
  /** Null until an admin has chosen. */
  level: ContactLevel | null;
}

type ContactChoice = WorkspaceTables['contactChoices'];

/** Of every tenant whose admin has chosen. */
export function contactChoices(db: WorkspaceDb): Promise<ContactChoice[]> {
  return db.selectFrom('contactChoices').selectAll().execute();
}

export function contactChoiceOf(
  db: WorkspaceDb,
  tenantId: number,
): Promise<ContactChoice | undefined> {
  return db
    .selectFrom('contactChoices')
    .selectAll()
    .where('tenantId', '=', tenantId)
    .executeTakeFirst();
}

export async function saveContactChoice(db: WorkspaceDb, choice: ContactChoice): Promise<void> {
  await db.replaceInto('contactChoices').values(choice).execute();
}

export async function contactOf(services: Services, tenantId: number): Promise<Contact> {
  const choice = await contactChoiceOf(services.workspace, tenantId);
  return { offline: services.config.offline, level: choice?.level ?? null };
}

/** Why this party may not be called, or null if it may. */
export function whyNoContact({ offline, level }: Contact, party: Party): string | null {
  if (offline) return 'Spoor was started with --offline.';
  if (party === 'delivery' || party === 'sign-in') return null;
  if (level === null) return 'No admin has chosen yet whether Spoor may contact anyone.';
  if (level === 'stored') return 'This workspace uses stored data only.';
  if (party === 'target' && level !== 'target') return 'This workspace does not touch targets.';
  return null;
}
