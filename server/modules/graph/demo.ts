import type { GraphNode, PlacedNode } from '#contract/terms/graph.ts';
import { campaign } from '#server/demo/story.ts';
import type { DemoPart } from '#server/modules/demo/demo-part.ts';
import { listProjects } from '#server/modules/projects/projects.ts';
import { createGraph } from './saved-graphs.ts';

function column(x: number, step: number, nodes: GraphNode[]): PlacedNode[] {
  return nodes.map((node, row) => ({ ...node, x, y: (row - (nodes.length - 1) / 2) * step }));
}

/** The lures stand between what they share and where they were hosted. It goes with its project. */
export const graphDemo: DemoPart = {
  async seed({ workspace }, caller) {
    const projects = await listProjects(workspace, caller);
    const project = projects.find(({ demo, name }) => demo && name.startsWith(campaign.name));
    if (!project) return;
    const addresses = [...campaign.servers.map(({ address }) => address), campaign.commandServer];
    const nodes = [
      ...column(
        0,
        76,
        campaign.hosts.map(({ name }) => ({ type: 'domain', value: name })),
      ),
      ...column(-340, 190, [
        { type: 'tracker', value: campaign.tracker },
        { type: 'email', value: campaign.registrant.email },
      ]),
      ...column(
        340,
        130,
        addresses.map((value) => ({ type: 'ip', value })),
      ),
    ];
    await workspace
      .transaction()
      .execute((db) =>
        createGraph(db, caller, project, { name: 'What ties the lures together', nodes }),
      );
  },
};
