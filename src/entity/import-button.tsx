import { FileUp } from 'lucide-react';
import type { ReactNode } from 'react';
import { pages } from '#contract/pages.ts';
import { useCan } from '#src/api/session.ts';
import { ButtonLink } from '#src/ui/controls/button.tsx';

/** The action of an empty state that an import would fill. Viewers are not offered it. */
export function ImportButton({ children = 'Import a file' }: { children?: ReactNode }): ReactNode {
  if (!useCan('analyst')) return null;
  return (
    <ButtonLink to={pages.data()} icon={FileUp}>
      {children}
    </ButtonLink>
  );
}
