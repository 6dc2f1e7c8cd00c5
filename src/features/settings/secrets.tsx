import type { OneTimeLink } from '#contract/routes/workspace/members.ts';
import { Code } from '#src/ui/controls/copy.tsx';
import { useShowSecret } from '#src/ui/overlays/show-secret.tsx';
import { Time } from '#src/ui/text/time.tsx';

export function useShowLink(): (title: string, link: OneTimeLink) => void {
  const showSecret = useShowSecret();
  return (title, { link, expiresAt }) =>
    showSecret(
      title,
      <>
        <Code label="the link">{link}</Code>
        <p className="text-muted">
          Send it to them yourself. It works once, until <Time value={expiresAt} />.
        </p>
      </>,
    );
}
