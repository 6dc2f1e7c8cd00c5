import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useEffect, useMemo, useState } from 'react';
import { Navigate, useLocation } from 'react-router';
import { pages } from '#contract/pages.ts';
import { useRoleCheck, useSession } from '#src/api/session.ts';
import { lazyPart } from '#src/entity/feature.ts';
import { DraftOwnerContext } from '#src/ui/form/drafts.ts';
import { Boundary } from '#src/ui/layout/boundary.tsx';
import { PublicPage } from '#src/ui/layout/public-page.tsx';
import { Failed } from '#src/ui/layout/states.tsx';
import { DialogHost } from '#src/ui/overlays/dialog-host.tsx';
import { TagColorsContext } from '#src/ui/text/tag.tsx';
import { features } from './features.ts';
import { sessionEvents } from './query-client.ts';
import { Shell } from './shell.tsx';

const ExpiredDialog = lazyPart(
  () => import('#src/features/sign-in/sign-in-page.tsx'),
  'ExpiredDialog',
);

function TagColors({ children }: { children: ReactNode }): ReactNode {
  const { data } = useQuery({
    queryKey: ['tag colors'],
    queryFn: () => Promise.all(features.map(async (feature) => feature.tagColors?.() ?? [])),
  });
  const colors = useMemo(() => new Map(data?.flat().map((tag) => [tag.name, tag.color])), [data]);
  return <TagColorsContext value={colors}>{children}</TagColorsContext>;
}

/** Asks for the password again over the page, so that nothing typed there is lost. */
function ExpiryWatch(): ReactNode {
  const [expired, setExpired] = useState(false);
  useEffect(() => {
    const onExpired = (): void => setExpired(true);
    sessionEvents.addEventListener('expired', onExpired);
    return () => sessionEvents.removeEventListener('expired', onExpired);
  }, []);
  return <Boundary>{expired && <ExpiredDialog onClose={() => setExpired(false)} />}</Boundary>;
}

/** Lets a signed-in user through to the shell, and sends anyone else to sign in. */
export function SignedIn(): ReactNode {
  const { data: session, error, refetch } = useSession();
  const { pathname, search } = useLocation();
  useRoleCheck(pathname);

  if (!session) {
    return (
      error && (
        <PublicPage title="Spoor is not answering">
          <Failed error={error} retry={refetch} />
        </PublicPage>
      )
    );
  }
  if (!session.user) {
    return <Navigate replace to={pages.signIn(pathname === '/' ? undefined : pathname + search)} />;
  }
  return (
    <TagColors>
      <DraftOwnerContext value={session.user.email}>
        <DialogHost>
          <Shell />
        </DialogHost>
      </DraftOwnerContext>
      <ExpiryWatch />
    </TagColors>
  );
}
