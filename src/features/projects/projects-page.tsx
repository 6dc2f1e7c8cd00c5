import { Folder, Plus, Star } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { pages } from '#contract/pages.ts';
import type { ProjectSummary } from '#contract/routes/casework/projects.ts';
import { useRead } from '#src/api/hooks.ts';
import { useDenied } from '#src/api/session.ts';
import { RouteTable } from '#src/entity/tables.tsx';
import { Button } from '#src/ui/controls/button.tsx';
import { plainOptions } from '#src/ui/controls/inputs.tsx';
import { Page } from '#src/ui/layout/page.tsx';
import { State } from '#src/ui/layout/states.tsx';
import { useDialog } from '#src/ui/overlays/dialog-host.tsx';
import { RowMenu } from '#src/ui/overlays/menu.tsx';
import { actionsColumn, type Column, numberColumn, timeColumn } from '#src/ui/table/columns.tsx';
import { Badge } from '#src/ui/text/badge.tsx';
import { TagList } from '#src/ui/text/tag.tsx';
import { NewProjectDialog } from './project-dialogs.tsx';
import { ProjectMenuItems } from './project-menu.tsx';
import { VisibilityBadge, visibilityOptions } from './visibility.tsx';

function drawName({ guid, name, featured, active }: ProjectSummary): ReactNode {
  return (
    <span className="flex items-center gap-2">
      <Link className="row-link max-w-96 truncate" to={pages.project(guid)}>
        {name}
      </Link>
      {featured && (
        <Badge tone="accent" icon={Star}>
          Featured
        </Badge>
      )}
      {!active && <Badge>Archived</Badge>}
    </span>
  );
}

const columns: Column<ProjectSummary>[] = [
  { id: 'name', header: 'Name', value: (row) => row.name, cell: drawName, sort: 'asc' },
  numberColumn('artifacts', 'Artifacts', (row) => row.artifacts),
  {
    id: 'tags',
    header: 'Tags',
    value: (row) => row.tags,
    cell: (row) => <TagList tags={row.tags} />,
  },
  {
    id: 'visibility',
    header: 'Visibility',
    value: (row) => row.visibility,
    cell: (row) => <VisibilityBadge visibility={row.visibility} />,
    sort: 'asc',
  },
  { id: 'owner', header: 'Owner', value: (row) => row.owner, sort: 'asc' },
  { id: 'creator', header: 'Created by', value: (row) => row.creator },
  timeColumn('updated', 'Updated', (row) => row.updated),
  actionsColumn(
    (row) =>
      row.can_edit && (
        <RowMenu label={`Actions for ${row.name}`}>
          <ProjectMenuItems project={row} />
        </RowMenu>
      ),
  ),
];

const FEATURED = [
  { value: 'true', label: 'Featured' },
  { value: 'false', label: 'Not featured' },
];
const STATES = [
  { value: 'active', label: 'Active' },
  { value: 'archived', label: 'Archived' },
];

function NewProjectButton({ variant }: { variant?: 'primary' }): ReactNode {
  const show = useDialog();
  return (
    <Button
      variant={variant}
      icon={Plus}
      disabledReason={useDenied('analyst')}
      onClick={() => show((close) => <NewProjectDialog onClose={close} />)}
    >
      {variant ? 'New project' : 'Create a project'}
    </Button>
  );
}

export function ProjectsPage(): ReactNode {
  const { owners = [], tags = [] } = useRead('GET /api/v1/project-facets', {}).data ?? {};
  return (
    <Page
      title="Projects"
      crumbs={[{ label: 'Investigate' }]}
      actions={<NewProjectButton variant="primary" />}
    >
      <RouteTable
        route="GET /api/v1/projects"
        input={{ state: 'all' }}
        noun="project"
        columns={columns}
        rowId={(row) => row.guid}
        sort={{ by: 'updated', order: 'desc' }}
        filters={[
          { name: 'owner', label: 'Owner', options: plainOptions(owners) },
          { name: 'visibility', label: 'Visibility', options: visibilityOptions },
          { name: 'featured', label: 'Featured', options: FEATURED },
          { name: 'tag', label: 'Tag', options: plainOptions(tags) },
          { name: 'state', label: 'State', options: STATES },
        ]}
        empty={
          <State icon={Folder} title="No projects yet" action={<NewProjectButton />}>
            A project keeps the values of one investigation, with how each was found. Share it,
            monitor it, and export it as STIX, MISP or a blocklist.
          </State>
        }
      />
    </Page>
  );
}
