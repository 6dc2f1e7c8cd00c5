import { Crosshair, RefreshCw, Send } from 'lucide-react';
import type { ReactNode } from 'react';
import { useEdit } from '#src/api/hooks.ts';
import { useDenied } from '#src/api/session.ts';
import { Button } from '#src/ui/controls/button.tsx';
import { useConfirm } from '#src/ui/overlays/confirm.tsx';
import type { Answers } from './use-answers.ts';

interface Props {
  query: string;
  answers: Answers;
}

const list = new Intl.ListFormat('en-GB');

export function AskButton({ query, answers }: Props): ReactNode {
  const ask = useEdit('POST /api/v1/answers');
  const confirm = useConfirm();
  const denied = useDenied('analyst');
  const thirdParties = answers.results.filter(({ touches }) => !touches);
  if (answers.private || thirdParties.length === 0) return null;

  if (!answers.withheld) {
    const wasAsked = thirdParties.some(({ state }) => state !== 'not-asked');
    return (
      <Button
        size="small"
        icon={RefreshCw}
        busy={Boolean(ask.pending)}
        onClick={() => ask.run({ query, again: true })}
      >
        {wasAsked ? 'Ask again' : 'Ask now'}
      </Button>
    );
  }
  const askToSend = (): void =>
    confirm({
      title: 'Send it to third parties?',
      body: `${answers.withheld} ${list.format(thirdParties.map(({ label }) => label))} will learn that you looked it up.`,
      action: 'Send anyway',
      run: () => ask.submit({ query, anyway: true, again: true }),
    });
  return (
    <Button size="small" icon={Send} disabledReason={denied} onClick={askToSend}>
      Ask anyway
    </Button>
  );
}

export function TouchButton({ query, answers, allowed }: Props & { allowed: boolean }): ReactNode {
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
      Touch
    </Button>
  );
}
