import type { OneTimeLink } from '#contract/routes/members.ts';
import { Code } from '#src/ui/copy.tsx';
import { useShowSecret } from '#src/ui/show-secret.tsx';
import { Time } from '#src/ui/time.tsx';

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
