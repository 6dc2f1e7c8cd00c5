import type { Selectable } from 'kysely';
import type { ProjectNote } from '#contract/routes/casework/projects.ts';
import { findTlp } from '#contract/terms/intel.ts';
import { toIsoTime } from '#contract/time.ts';
import type { Caller } from '#server/platform/auth/caller.ts';
import type { WorkspaceDb, WorkspaceTables } from '#server/platform/db/tables.ts';
import { checkUnchanged, forbidden, notFound } from '#server/platform/errors.ts';
import type { Parsed } from '#server/platform/module.ts';
import { noteActivity } from './activity.ts';
import { isWithheld } from './markings.ts';
import { creditOf, mayManage, type Project } from './projects.ts';

// Each note is a row with one author, so two people never overwrite each other.

type Note = Selectable<WorkspaceTables['projectNotes']>;

const toRecord = (note: Note): ProjectNote => ({ ...note, created: toIsoTime(note.createdAt) });

export async function listNotes(db: WorkspaceDb, project: Project): Promise<ProjectNote[]> {
  const notes = db.selectFrom('projectNotes').selectAll().where('projectId', '=', project.id);
  const rows = await notes.orderBy('id', 'desc').execute();
  return rows
    .filter(({ text }) => !isWithheld(project, findTlp(text)))
    .map((note) => toRecord({ ...note, author: creditOf(project, note.author) }));
}

async function findNote(db: WorkspaceDb, project: Project, id: number): Promise<Note> {
  const note = await db
    .selectFrom('projectNotes')
    .selectAll()
    .where((where) => where.and({ id, projectId: project.id }))
    .executeTakeFirst();
  if (!note) throw notFound(`Note ${id}`);
  return note;
}

export async function addNote(
  db: WorkspaceDb,
  caller: Caller,
  project: Project,
  text: string,
): Promise<ProjectNote> {
  const note = await db
    .insertInto('projectNotes')
    .values({ projectId: project.id, author: caller.username, text, createdAt: Date.now() })
    .returningAll()
    .executeTakeFirstOrThrow();
  await noteActivity(db, caller, project, 'note.add', 'Added a note');
  return toRecord(note);
}

export async function rewriteNote(
  db: WorkspaceDb,
  caller: Caller,
  project: Project,
  { id, text, previous }: Parsed<'PUT /api/v1/projects/:project/notes/:id'>,
): Promise<ProjectNote> {
  const note = await findNote(db, project, id);
  if (note.author !== caller.username) throw forbidden(`Only ${note.author} may edit this note.`);
  checkUnchanged('The note', { text: note.text }, previous);
  await db.updateTable('projectNotes').set({ text }).where('id', '=', id).execute();
  await noteActivity(db, caller, project, 'note.change', 'Edited a note');
  return toRecord({ ...note, text });
}

export async function deleteNote(
  db: WorkspaceDb,
  caller: Caller,
  project: Project,
  id: number,
): Promise<void> {
  const { author } = await findNote(db, project, id);
  if (author !== caller.username && !mayManage(caller, project)) {
    throw forbidden(`Only ${author}, the project's creator or an admin may delete this note.`);
  }
  await db.deleteFrom('projectNotes').where('id', '=', id).execute();
  await noteActivity(db, caller, project, 'note.delete', `Deleted a note by ${author}`);
}
