import { FolderPlus, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { pages } from '#contract/pages.ts';
import type { LiveSourceRecord } from '#contract/routes/data/live.ts';
import type { LiveKind } from '#contract/terms/live.ts';
import { useRead } from '#src/api/hooks.ts';
import { useCan, useDenied } from '#src/api/session.ts';
import { reachesOut, useContact } from '#src/entity/contact.ts';
import { Button, ButtonLink } from '#src/ui/controls/button.tsx';
import { Notice } from '#src/ui/layout/notice.tsx';
import { Section } from '#src/ui/layout/panel.tsx';
import { Loaded } from '#src/ui/layout/states.tsx';
import { useDialog } from '#src/ui/overlays/dialog-host.tsx';
import { AddFeedDialog, AddFolderDialog } from './add-dialogs.tsx';
import { SourceList } from './source-list.tsx';

const POLL_MS = { busy: 1000, idle: 15_000 };

function HeldNotice(): ReactNode {
  const contact = useContact().data;
  const isAdmin = useCan('admin');
  if (!contact || reachesOut(contact)) return null;
  if (contact.offline) {
    return (
      <Notice>This server runs with --offline. Each feed can still be imported as a file.</Notice>
    );
  }
  const choose = isAdmin && (
    <ButtonLink size="small" to={pages.settings('contact')}>
      Choose a contact level
    </ButtonLink>
  );
  return <Notice action={choose}>No provider or feed is called until an admin allows it.</Notice>;
}

function Groups({ sources }: { sources: LiveSourceRecord[] }): ReactNode {
  const show = useDialog();
  const ofKind = (kind: LiveKind): LiveSourceRecord[] =>
    sources.filter((each) => each.kind === kind);
  const addFeed = (
    <Button
      icon={Plus}
      disabledReason={useDenied('admin')}
      onClick={() => show((close) => <AddFeedDialog onClose={close} />)}
    >
      Add a feed
    </Button>
  );
  const addFolder = (
    <Button
      icon={FolderPlus}
      disabledReason={useDenied('operator')}
      onClick={() => show((close) => <AddFolderDialog onClose={close} />)}
    >
      Watch a folder
    </Button>
  );
  return (
    <>
      <Section
        title="Providers"
        description="Asked about what you look up and about approved assets. Each learns what it is asked."
      >
        <SourceList sources={ofKind('provider')} />
      </Section>
      <Section
        title="Feeds"
        description="Downloaded on a schedule. They learn nothing of your lookups."
        actions={addFeed}
      >
        <SourceList sources={ofKind('feed')} />
      </Section>
      <Section
        title="Direct checks"
        description="They touch the target, so they need the highest contact level. Spoor scans no ports."
      >
        <SourceList sources={ofKind('target')} />
      </Section>
      <Section
        title="Watched folders"
        description="A sensor’s logs on this server, read as they grow and rotate."
        actions={addFolder}
      >
        {ofKind('folder').length > 0 && <SourceList sources={ofKind('folder')} />}
      </Section>
    </>
  );
}

export function LiveSourcesSection(): ReactNode {
  const query = useRead(
    'GET /api/v1/live-sources',
    {},
    {
      poll: ({ results }) =>
        results.some(({ health }) => health === 'running') ? POLL_MS.busy : POLL_MS.idle,
    },
  );
  return (
    <div className="flex flex-col gap-6">
      <HeldNotice />
      <Loaded query={query}>{({ results }) => <Groups sources={results} />}</Loaded>
    </div>
  );
}
