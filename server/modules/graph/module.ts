import { findProject, openProject, type Project } from '#server/modules/projects/projects.ts';
import type { Caller } from '#server/platform/auth/caller.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import type { Call, Module } from '#server/platform/module.ts';
import { openView } from '#server/store/sources/view.ts';
import { graphDemo } from './demo.ts';
import { describeNodes } from './describe.ts';
import { findEdges } from './edges.ts';
import { countRelations, findNeighbours } from './neighbours.ts';
import {
  createGraph,
  deleteGraph,
  listGraphs,
  readGraph,
  replaceGraph,
  withMarking,
} from './saved-graphs.ts';
import { graphMarkingsMigration, graphsMigration } from './tables.ts';

function edit<Detail, Result>(
  { services, caller, input }: Call<{ project: string }>,
  change: (db: WorkspaceDb, caller: Caller, project: Project, detail: Detail) => Promise<Result>,
  detail: Detail,
): Promise<Result> {
  return services.workspace
    .transaction()
    .execute(async (db) =>
      change(db, caller, await openProject(db, caller, input.project), detail),
    );
}

export const graphModule: Module = {
  movable: true,
  migrations: [graphsMigration, graphMarkingsMigration],
  demo: graphDemo,
  handlers: {
    async 'POST /api/v1/graph'({ services, caller, input: { nodes, ...range } }) {
      const view = await openView(services, caller.tenantId);
      return {
        nodes: await describeNodes(services, caller, nodes),
        edges: await findEdges(view, nodes, range),
      };
    },

    async 'POST /api/v1/graph/relations'({ services, caller, input: { node, ...range } }) {
      return {
        results: await countRelations(await openView(services, caller.tenantId), node, range),
      };
    },

    async 'POST /api/v1/graph/neighbours'({ services, caller, input }) {
      const { node, start, end, filter: contains, ...way } = input;
      const view = await openView(services, caller.tenantId);
      const { total, results } = await findNeighbours(view, node, way, { start, end, contains });
      return { total, results: await describeNodes(services, caller, results) };
    },

    async 'GET /api/v1/projects/:project/graphs'({ services, caller, input }) {
      const project = await findProject(services.workspace, caller, input.project);
      return { results: await listGraphs(services, project) };
    },

    async 'GET /api/v1/projects/:project/graphs/:id'({ services, caller, input }) {
      return readGraph(
        services,
        await findProject(services.workspace, caller, input.project),
        input.id,
      );
    },

    'POST /api/v1/projects/:project/graphs': async (call) =>
      edit(call, createGraph, await withMarking(call.services, call.caller.tenantId, call.input)),
    'PUT /api/v1/projects/:project/graphs/:id': async (call) =>
      edit(call, replaceGraph, await withMarking(call.services, call.caller.tenantId, call.input)),

    async 'DELETE /api/v1/projects/:project/graphs/:id'(call) {
      await edit(call, deleteGraph, call.input.id);
      return { success: true };
    },
  },
};
