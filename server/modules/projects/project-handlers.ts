import type { ProjectRecord, projectRoutes } from '#contract/routes/casework/projects.ts';
import { exportValues } from '#server/exports/export-values.ts';
import type { TagChange } from '#server/modules/lookup/judgements.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { pageInMemory } from '#server/platform/http/paging.ts';
import type { Call, Handlers, Parsed } from '#server/platform/module.ts';
import { pageOfActivity } from './activity.ts';
import { listArtifacts } from './artifacts.ts';
import { deleteProject } from './delete-project.ts';
import { changeProject, changeProjectTags, createProject } from './edit-projects.ts';
import { toValueList } from './export-project.ts';
import { projectFromMatch } from './from-match.ts';
import { updateMarkings } from './markings.ts';
import { setSubscription } from './members.ts';
import { addNote, deleteNote, listNotes, rewriteNote } from './notes.ts';
import { loadDetail, loadSummaries, toProjectRecord } from './project-records.ts';
import { checkEditable, findProject, listProjects, openProject, type Project } from './projects.ts';

type OnProject = Call<{ project: string }>;

const named = ({ services, caller, input }: OnProject): Promise<Project> =>
  findProject(services.workspace, caller, input.project);

async function recordOf(call: Call<unknown>, project: Project): Promise<ProjectRecord> {
  const summaryOf = await loadSummaries(call.services.workspace, call.caller, [project]);
  return toProjectRecord(summaryOf(project));
}

async function recordAfter(
  call: Call<unknown>,
  edit: (db: WorkspaceDb) => Promise<Project>,
): Promise<ProjectRecord> {
  return recordOf(call, await call.services.workspace.transaction().execute(edit));
}

function inOpenProject<Result>(
  { services, caller, input }: OnProject,
  edit: (db: WorkspaceDb, project: Project) => Promise<Result>,
): Promise<Result> {
  return services.workspace
    .transaction()
    .execute(async (db) => edit(db, await openProject(db, caller, input.project)));
}

const tagging = (change: TagChange) => (call: Call<Parsed<'POST /pt/v2/project/tag'>>) =>
  recordAfter(call, (db) =>
    changeProjectTags(db, call.caller, call.input.project, change, call.input.tags),
  );

export const projectHandlers: Handlers<typeof projectRoutes> = {
  async 'GET /pt/v2/project'(call) {
    const { services, caller, input } = call;
    if (input.project !== undefined) {
      const record = await recordOf(
        call,
        await findProject(services.workspace, caller, input.project),
      );
      return { ...record, results: [record] };
    }
    const projects = await listProjects(services.workspace, caller, input);
    const summaries = projects.map(await loadSummaries(services.workspace, caller, projects));
    const results = summaries.map(toProjectRecord);
    return { results, success: true };
  },

  'PUT /pt/v2/project': (call) =>
    recordAfter(call, (db) => createProject(db, call.caller, call.input)),

  'POST /api/v1/matches/:id/project': ({ services, caller, input }) =>
    projectFromMatch(services, caller, input.id),

  async 'POST /pt/v2/project'(call) {
    if (call.input.visibility === 'public') {
      const project = await named(call);
      checkEditable(call.caller, project);
      await updateMarkings(call.services, project);
    }
    return recordAfter(call, (db) => changeProject(db, call.caller, call.input));
  },

  async 'DELETE /pt/v2/project'(call) {
    const record = await recordOf(call, await named(call));
    await call.services.workspace
      .transaction()
      .execute((db) => deleteProject(db, call.caller, record.guid));
    return { ...record, tags: [] };
  },

  'GET /pt/v2/project/tag': async (call) => recordOf(call, await named(call)),
  'POST /pt/v2/project/tag': tagging('add'),
  'PUT /pt/v2/project/tag': tagging('replace'),
  'DELETE /pt/v2/project/tag': tagging('remove'),

  async 'GET /api/v1/projects'({ services: { workspace }, caller, input }) {
    const { state, tag, holding } = input;
    let projects = (await listProjects(workspace, caller, input)).filter(
      ({ active }) => state === 'all' || active === Number(state === 'active'),
    );
    if (holding !== undefined) {
      const held = await listArtifacts(workspace, projects, { query: holding });
      projects = [...new Set(held.map(({ project }) => project))];
    }
    const summaries = projects
      .map(await loadSummaries(workspace, caller, projects))
      .filter(({ tags }) => tag === undefined || tags.includes(tag));
    return pageInMemory(summaries, input, (row) => [row.name, row.description, ...row.tags]);
  },

  async 'GET /api/v1/project-facets'({ services: { workspace }, caller }) {
    const projects = await listProjects(workspace, caller);
    const summaries = projects.map(await loadSummaries(workspace, caller, projects));
    return {
      owners: [...new Set(projects.flatMap(({ owner, creator }) => [owner, creator]))].toSorted(),
      tags: [...new Set(summaries.flatMap(({ tags }) => tags))].toSorted(),
    };
  },

  'GET /api/v1/projects/:project': async (call) =>
    loadDetail(call.services.workspace, call.caller, await named(call)),

  async 'POST /api/v1/projects/:project/subscription'({ services, caller, input }) {
    await setSubscription(services.workspace, caller, input.project, input.subscribed);
    return { success: true };
  },

  async 'GET /api/v1/projects/:project/export'(call) {
    const { services, caller } = call;
    const project = await named(call);
    const list = await toValueList(services, caller, project);
    return exportValues(call.input.format, { ...list, tlp: call.input.tlp });
  },

  'GET /api/v1/projects/:project/activity': async (call) =>
    pageOfActivity(call.services.workspace, call.caller, await named(call), call.input),

  'GET /api/v1/projects/:project/notes': async (call) => ({
    results: await listNotes(call.services.workspace, await named(call)),
  }),
  'POST /api/v1/projects/:project/notes': (call) =>
    inOpenProject(call, (db, project) => addNote(db, call.caller, project, call.input.text)),
  'PUT /api/v1/projects/:project/notes/:id': (call) =>
    inOpenProject(call, (db, project) => rewriteNote(db, call.caller, project, call.input)),

  async 'DELETE /api/v1/projects/:project/notes/:id'(call) {
    await inOpenProject(call, (db, project) => deleteNote(db, call.caller, project, call.input.id));
    return { success: true };
  },
};
