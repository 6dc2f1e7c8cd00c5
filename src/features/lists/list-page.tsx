import { Pencil, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { useNavigate, useParams } from 'react-router';
import { pages } from '#contract/pages.ts';
import type { ListRecord } from '#contract/routes/intel/lists.ts';
import { useEdit, useRead, useRefreshAfter } from '#src/api/hooks.ts';
import { useDenied } from '#src/api/session.ts';
import { Button } from '#src/ui/controls/button.tsx';
import { Notice } from '#src/ui/layout/notice.tsx';
import { LoadedPage, Page } from '#src/ui/layout/page.tsx';
import { Skeleton } from '#src/ui/layout/states.tsx';
import { type Tab, Tabs } from '#src/ui/layout/tabs.tsx';
import { useConfirm } from '#src/ui/overlays/confirm.tsx';
import { countOf, formatNumber, revealHidden } from '#src/ui/text/format.ts';
import { TlpBadge } from '#src/ui/text/tlp.tsx';
import { EntryTable, HistoryTable } from './entry-tables.tsx';
import { ListState } from './list-state.tsx';
import { ReadersTab } from './readers-tab.tsx';
import { RehearsalView } from './rehearsal.tsx';
import { CRUMBS, describeRule } from './rule-text.ts';

function Rehearsed({ list: { id, state } }: { list: ListRecord }): ReactNode {
  const query = useRead(
    'GET /api/v1/lists/:id/rehearsal',
    { id },
    { enabled: state !== 'building' },
  );
  return state === 'building' ? <Skeleton /> : <RehearsalView query={query} />;
}

function Notices({ list }: { list: ListRecord }): ReactNode {
  const { state, error, leftOut, maxSize, origins } = list;
  return (
    <>
      {state === 'building' && (
        <Notice>This list is being built. Until it is whole, readers keep their last copy.</Notice>
      )}
      {error && (
        <Notice tone="danger">
          This list could not be updated, so readers are told to keep their last copy. Spoor keeps
          trying. The cause: {error}
        </Notice>
      )}
      {origins.some(({ name }) => name === null) && (
        <Notice tone="warning">
          Something that this list draws on has been deleted or made personal, and its values have
          left.
        </Notice>
      )}
      {leftOut > 0 && (
        <Notice tone="warning">
          This list is over its size of {formatNumber(maxSize ?? 0)}, which leaves out{' '}
          {countOf(leftOut, 'value')}. It keeps the highest scores, and of those the freshest.
        </Notice>
      )}
    </>
  );
}

function Actions({ list: { id, name, readers } }: { list: ListRecord }): ReactNode {
  const navigate = useNavigate();
  const confirm = useConfirm();
  const remove = useEdit('DELETE /api/v1/lists/:id', 'List deleted');
  const denied = useDenied('admin');
  const ask = (): void =>
    confirm({
      title: `Delete “${name}”?`,
      body: `Its history goes with it, and its address stops working for ${countOf(readers, 'reader')}. A reader may go on blocking its last copy.`,
      action: 'Delete list',
      run: () => remove.submit({ id }).then(() => navigate(pages.lists())),
    });
  return (
    <>
      <Button icon={Pencil} disabledReason={denied} onClick={() => navigate(pages.listRule(id))}>
        Edit rule
      </Button>
      <Button icon={Trash2} disabledReason={denied} onClick={ask}>
        Delete
      </Button>
    </>
  );
}

function LoadedList({ list }: { list: ListRecord }): ReactNode {
  useRefreshAfter(list.state === 'building');
  const entries = (
    state: 'listed' | 'held' | 'released' | 'over',
    label: string,
    count?: number,
  ): Tab => ({
    id: state,
    label,
    count,
    content: <EntryTable key={state} list={list} state={state} />,
  });
  const tabs = [
    { id: 'rehearsal', label: 'Rehearsal', content: <Rehearsed list={list} /> },
    entries('listed', 'Entries', list.listed),
    entries('held', 'Held back', list.held),
    entries('released', 'Released'),
    ...(list.leftOut > 0 ? [entries('over', 'Left out', list.leftOut)] : []),
    { id: 'history', label: 'History', content: <HistoryTable list={list} /> },
    { id: 'readers', label: 'Readers', count: list.readers, content: <ReadersTab list={list} /> },
  ];
  return (
    <Page
      title={revealHidden(list.name)}
      crumbs={CRUMBS}
      badges={
        <>
          <TlpBadge tlp={list.tlp} />
          <ListState list={list} />
        </>
      }
      description={`${describeRule(list)}.`}
      actions={<Actions list={list} />}
    >
      <Notices list={list} />
      <Tabs label="List" tabs={tabs} />
    </Page>
  );
}

export function ListPage(): ReactNode {
  const { id = '' } = useParams();
  const query = useRead(
    'GET /api/v1/lists/:id',
    { id },
    { poll: ({ state }) => (state === 'building' ? 1000 : 15_000) },
  );
  return (
    <LoadedPage query={query} title="List" crumbs={CRUMBS}>
      {(list) => <LoadedList list={list} />}
    </LoadedPage>
  );
}
