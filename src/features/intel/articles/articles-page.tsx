import { Newspaper, PenLine } from 'lucide-react';
import type { ReactNode } from 'react';
import { pages } from '#contract/pages.ts';
import { useRead } from '#src/api/hooks.ts';
import { useCan } from '#src/api/session.ts';
import { ImportButton } from '#src/entity/import-button.tsx';
import { ButtonLink } from '#src/ui/controls/button.tsx';
import { Notice } from '#src/ui/layout/notice.tsx';
import { Page } from '#src/ui/layout/page.tsx';
import { State } from '#src/ui/layout/states.tsx';
import { countOf } from '#src/ui/text/format.ts';
import { ArticlesTable } from './articles-table.tsx';

export function ArticlesPage(): ReactNode {
  const missing = useRead('GET /pt/v2/articles', { size: 1, values: false }).data?.notImported ?? 0;
  const actions = useCan('analyst') && (
    <>
      <ImportButton>Import a report</ImportButton>
      <ButtonLink variant="primary" icon={PenLine} to={pages.writeArticle()}>
        Write an article
      </ButtonLink>
    </>
  );
  return (
    <Page
      title="Articles"
      crumbs={[{ label: 'Intelligence' }]}
      description="Reports, events, feeds and lists. Filter by words, a CVE or an indicator."
      actions={actions}
    >
      {missing > 0 && (
        <Notice>Not imported yet: {countOf(missing, 'event')} that a feed’s manifest lists.</Notice>
      )}
      <ArticlesTable
        empty={
          <State
            icon={Newspaper}
            title="No articles yet"
            action={<ImportButton>Import a report</ImportButton>}
          >
            Drop in a STIX bundle, a MISP event, a PDF report or a list of indicators, and see at
            once which of them your machines have contacted.
          </State>
        }
      />
    </Page>
  );
}
