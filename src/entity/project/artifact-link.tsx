import type { ReactNode } from 'react';
import { pages } from '#contract/pages.ts';
import type { ArtifactRow } from '#contract/routes/casework/artifacts.ts';
import { ARTIFACT_LABELS } from '#contract/terms/artifacts.ts';
import { ValueLink } from '#src/entity/value/value-link.tsx';
import type { Column } from '#src/ui/table/columns.tsx';
import { Badge } from '#src/ui/text/badge.tsx';
import { targetOfArtifact } from './artifact-target.ts';
import { tlpColumn } from './tlp-column.tsx';

/** Nothing but a search finds these, as they do not say in which field they stood. */
const SEARCHED = new Set(['whois_field', 'other', 'pdns_keyword']);

function ArtifactLink({ artifact }: { artifact: ArtifactRow }): ReactNode {
  const { text, kind, attribute } = targetOfArtifact(artifact);
  // Nearly every domain is registered, so that tag tells nothing here.
  const marks = artifact.systemTags
    .filter((tag) => tag !== 'registered')
    .map((tag) => <Badge key={tag}>{tag.replaceAll('_', ' ')}</Badge>);
  return (
    <ValueLink
      value={text}
      kind={kind}
      attribute={attribute}
      to={SEARCHED.has(artifact.type) ? pages.search(text) : undefined}
      mark={marks}
    />
  );
}

/** The columns with which every table of artifacts begins. */
export const artifactValueColumns: Column<ArtifactRow>[] = [
  {
    id: 'query',
    header: 'Value',
    value: (row) => row.query,
    cell: (row) => <ArtifactLink artifact={row} />,
    sort: 'asc',
  },
  { id: 'type', header: 'Type', value: (row) => ARTIFACT_LABELS[row.type], sort: 'asc' },
  tlpColumn((row) => row.tlp),
];
