import type { ReactNode } from 'react';
import { useCan } from '#src/api/session.ts';
import { useContact } from '#src/entity/contact.ts';
import { LoadedPage, Page } from '#src/ui/layout/page.tsx';
import { State } from '#src/ui/layout/states.tsx';
import { useUrlState } from '#src/ui/use-url-state.ts';
import { DomainsScreen } from './domains-screen.tsx';
import { useOwnNames } from './own-seeds.ts';
import { ResultsPage } from './results-page.tsx';

const FRAME = { title: 'Your domains', crumbs: [{ label: 'Attack surface' }] };

export function StartPage(): ReactNode {
  const [params] = useUrlState();
  const names = useOwnNames();
  const contact = useContact();
  const canAdd = useCan('analyst');

  return (
    <LoadedPage query={contact} {...FRAME}>
      {(chosen) => (
        <LoadedPage query={names} {...FRAME}>
          {(own) => {
            if (canAdd && (own.length === 0 || params.has('add'))) {
              return <DomainsScreen contact={chosen} known={own} />;
            }
            if (own.length > 0) return <ResultsPage {...FRAME} contact={chosen} names={own} />;
            return (
              <Page {...FRAME}>
                <State title="No domains yet">
                  What Spoor finds shows here once an analyst has added one.
                </State>
              </Page>
            );
          }}
        </LoadedPage>
      )}
    </LoadedPage>
  );
}
