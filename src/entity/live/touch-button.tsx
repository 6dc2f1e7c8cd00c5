import { Crosshair } from 'lucide-react';
import type { ReactNode } from 'react';
import { useEdit } from '#src/api/hooks.ts';
import { useDenied } from '#src/api/session.ts';
import { Button } from '#src/ui/controls/button.tsx';
import { useConfirm } from '#src/ui/overlays/confirm.tsx';
import type { Answers } from './use-answers.ts';

interface Props {
  query: string;
  answers: Answers;
  allowed: boolean;
  children: string;
}

export function TouchButton({ query, answers, allowed, children }: Props): ReactNode {
  const ask = useEdit('POST /api/v1/answers');
  const confirm = useConfirm();
  const denied = useDenied('analyst');
  const target = answers.results.find(({ touches }) => touches)?.subject;
  if (!target) return null;

  const askToTouch = (): void =>
    confirm({
      title: `Touch ${target}?`,
      body: `${answers.withheld ?? ''} Spoor queries its DNS and fetches its certificate and front page from this server. Whoever runs it can see that.`,
      action: 'Touch target',
      harmless: !answers.withheld,
      run: () => ask.submit({ query, touch: true, anyway: Boolean(answers.withheld) }),
    });
  return (
    <Button
      size="small"
      icon={Crosshair}
      disabledReason={denied || (!allowed && 'An admin has to allow this, under Outside contact')}
      onClick={askToTouch}
    >
      {children}
    </Button>
  );
}
