import type { ReactNode } from 'react';
import type { Access } from '#contract/route.ts';
import { useDenied } from '#src/api/session.ts';
import { Page } from '#src/ui/layout/page.tsx';
import { HomeButton, State } from '#src/ui/layout/states.tsx';

export function MissingPage(): ReactNode {
  return (
    <Page title="Page not found" crumbs={[]}>
      <State kind="missing" title="There is no page at this address" action={<HomeButton />}>
        The link may be mistyped or out of date.
      </State>
    </Page>
  );
}

export function Guarded({ access, children }: { access: Access; children: ReactNode }): ReactNode {
  const reason = useDenied(access);
  if (!reason) return children;
  return (
    <Page title="No access" crumbs={[]}>
      <State kind="forbidden" title="You may not see this page" action={<HomeButton />}>
        {reason}.
      </State>
    </Page>
  );
}
