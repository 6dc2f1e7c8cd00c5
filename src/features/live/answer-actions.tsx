import { RefreshCw, Send } from 'lucide-react';
import type { ReactNode } from 'react';
import { useEdit } from '#src/api/hooks.ts';
import { useDenied } from '#src/api/session.ts';
import type { Answers } from '#src/entity/live/use-answers.ts';
import { Button } from '#src/ui/controls/button.tsx';
import { useConfirm } from '#src/ui/overlays/confirm.tsx';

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
