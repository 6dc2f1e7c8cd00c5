import type { ReactNode } from 'react';
import { PublicPage } from '#src/ui/layout/public-page.tsx';

export function WhereIsTheLink(): ReactNode {
  return (
    <PublicPage
      title="Open the setup link"
      description="This instance has no account yet. The first is made with a one-time link, so that only whoever started Spoor can claim it."
    >
      <p>
        The link is printed in the terminal, or the log, where Spoor was started. It begins with{' '}
        <code className="font-mono text-xs wrap-anywhere">{location.origin}/setup#</code>. If it is
        lost, restart Spoor to have it printed again.
      </p>
    </PublicPage>
  );
}
