import { ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ProviderAnswer } from '#contract/routes/data/live.ts';
import type { Value } from '#contract/values/values.ts';
import { type Contact, reachesOut, useContact } from '#src/entity/contact.ts';
import { TouchButton } from '#src/entity/live/touch-button.tsx';
import { useAnswers } from '#src/entity/live/use-answers.ts';
import { Switch } from '#src/ui/controls/inputs.tsx';
import { Skeleton } from '#src/ui/layout/states.tsx';
import { useStored, writeStored } from '#src/ui/stored.ts';
import { useUrlState } from '#src/ui/use-url-state.ts';
import { AskButton } from './answer-actions.tsx';
import { AnswerChip, describeWait } from './answer-chip.tsx';

const PREFERENCE = 'stored-only';

/** Held by this browser's switch, or by `?live=off` in a link. */
function useStoredOnly(): [boolean, (held: boolean) => void] {
  const [params, changeUrl] = useUrlState();
  const isPreferred = useStored(PREFERENCE) === 'on';
  function hold(held: boolean): void {
    writeStored(PREFERENCE, held ? 'on' : 'off');
    if (!held) changeUrl({ live: undefined }, { replace: true });
  }
  return [isPreferred || params.get('live') === 'off', hold];
}

function Troubles({ answers }: { answers: ProviderAnswer[] }): ReactNode {
  const troubled = answers.filter(({ state, message }) => message && state !== 'not-asked');
  return troubled.map(({ provider, label, message, expectedAt }) => (
    <p key={provider} className="wrap-anywhere text-muted">
      <span className="text-text">{label}:</span> {message}
      {expectedAt && ` It is asked again ${describeWait(expectedAt)}.`}
    </p>
  ));
}

function ProviderStates({ query, contact }: { query: string; contact: Contact }): ReactNode {
  const [isHeld, hold] = useStoredOnly();
  const { data, error } = useAnswers(query, !isHeld);
  const mayTouch = contact.level === 'target';
  const shown = data?.results.filter(({ touches, state }) => !touches || state !== 'not-asked');

  return (
    <section aria-label="Live sources" className="rounded-lg border px-3 py-1.5 text-xs">
      <div className="flex flex-wrap items-start justify-between gap-x-6 gap-y-1">
        <ul aria-live="polite" className="flex min-w-0 flex-1 basis-72 flex-wrap gap-x-5">
          {shown?.map((answer) => (
            <AnswerChip key={answer.provider} answer={answer} />
          ))}
          {shown?.length === 0 && (
            <li className="flex h-6 items-center text-muted">
              No provider for this is switched on.
            </li>
          )}
          {!data && !error && (
            <li className="flex h-6 items-center">
              <Skeleton className="h-4 w-64" />
            </li>
          )}
        </ul>
        <div className="flex flex-wrap items-center gap-2 print:hidden">
          <span className="mr-1 flex text-muted" title="For every lookup in this browser">
            <Switch
              label="Stored data only"
              checked={isHeld}
              onChange={(event) => hold(event.target.checked)}
            />
          </span>
          {data && <AskButton query={query} answers={data} />}
          {data && (
            <TouchButton query={query} answers={data} allowed={mayTouch}>
              Touch
            </TouchButton>
          )}
        </div>
      </div>
      <div className="mt-1.5 flex flex-col gap-1 border-t pt-2 pb-0.5 empty:hidden">
        {error && (
          <p role="alert" className="text-danger">
            The providers could not be asked: {error.message}
          </p>
        )}
        {data?.withheld && (
          <p className="flex items-center gap-1.5">
            <ShieldCheck className="size-3.5 text-accent" />
            Not sent automatically. {data.withheld}
          </p>
        )}
        {data && !contact.noNetwork && <Troubles answers={data.results} />}
      </div>
    </section>
  );
}

export function AnswersPanel({ value }: { value: Value }): ReactNode {
  const contact = useContact().data;
  if (!contact || !reachesOut(contact)) return null;
  return <ProviderStates key={value.text} query={value.text} contact={contact} />;
}
