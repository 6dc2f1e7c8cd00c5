import type { ComponentProps, ReactNode } from 'react';
import { useParams, useSearchParams } from 'react-router';
import { pages } from '#contract/pages.ts';
import type { GraphNode } from '#contract/terms/graph.ts';
import { useRead } from '#src/api/hooks.ts';
import { targetOfArtifact } from '#src/entity/project/artifact-target.ts';
import { toTarget } from '#src/entity/value/target.ts';
import { LoadedPage, Page } from '#src/ui/layout/page.tsx';
import { HomeButton, State } from '#src/ui/layout/states.tsx';
import { formatNumber, revealHidden, shorten } from '#src/ui/text/format.ts';
import { GraphFrame } from './graph-frame.tsx';
import { addNodes } from './layout.ts';
import { nodeOfTarget } from './node-of-target.ts';
import { useDraft } from './use-draft.ts';

const MOST_ARTIFACTS = 100;

interface NewGraphProps extends Omit<ComponentProps<typeof GraphFrame>, 'draft'> {
  seeds: GraphNode[];
}

function NewGraph({ seeds, ...frame }: NewGraphProps): ReactNode {
  const draft = useDraft(JSON.stringify(seeds), addNodes([], seeds));
  return <GraphFrame {...frame} draft={draft} />;
}

export function ValueGraphPage(): ReactNode {
  const [params] = useSearchParams();
  const [value = '', kind, attribute] = ['value', 'kind', 'attribute'].map(
    (name) => params.get(name) ?? undefined,
  );
  const node = value ? nodeOfTarget(toTarget(value, kind, attribute)) : null;
  if (node) {
    const title = `Graph of ${shorten(revealHidden(node.value), 40)}`;
    return <NewGraph key={node.value} title={title} seeds={[node]} />;
  }
  return (
    <Page title="Graph" crumbs={[{ label: 'Investigate' }]}>
      <State kind="missing" title="A graph starts from a value" action={<HomeButton />}>
        Look one up, then choose “Open graph”.
      </State>
    </Page>
  );
}

export function ArtifactsGraphPage(): ReactNode {
  const { guid = '' } = useParams();
  const project = useRead('GET /api/v1/projects/:project', { project: guid });
  const artifacts = useRead('GET /api/v1/projects/:project/artifacts', {
    project: guid,
    size: MOST_ARTIFACTS,
  });
  return (
    <LoadedPage
      query={artifacts}
      title="Graph"
      crumbs={[{ label: 'Projects', to: pages.projects() }]}
    >
      {({ total, results }) => (
        <NewGraph
          key={guid}
          title="Graph of the artifacts"
          description={
            total > MOST_ARTIFACTS &&
            `It starts from the newest ${MOST_ARTIFACTS} of ${formatNumber(total)}.`
          }
          project={project.data}
          seeds={results.flatMap((artifact) => nodeOfTarget(targetOfArtifact(artifact)) ?? [])}
        />
      )}
    </LoadedPage>
  );
}
