import { useQuery } from '@tanstack/react-query';
import type { ComponentProps, ReactNode } from 'react';
import type { Sharing } from '#contract/routes/lookup/pivots.ts';
import { MAX_PIVOTS, type Pivot } from '#contract/terms/pivots.ts';
import { api } from '#src/api/client.ts';
import { Badge } from '#src/ui/text/badge.tsx';
import { countOf } from '#src/ui/text/format.ts';
import { ValueLink } from './value-link.tsx';

type Question = Pivot & { except?: string };

/** Long enough for the rest of a page to be drawn and ask too. */
const GATHER_MS = 10;

let gathering: { pivots: Question[]; answers: Promise<Sharing[]> } | null = null;

function startGathering(): NonNullable<typeof gathering> {
  const pivots: Question[] = [];
  const answers = new Promise((resolve) => setTimeout(resolve, GATHER_MS)).then(async () => {
    if (gathering?.pivots === pivots) gathering = null;
    return (await api('POST /api/v1/pivots/counts', { pivots })).results;
  });
  return { pivots, answers };
}

/** Questions that are asked together travel in one request. */
async function ask(question: Question): Promise<Sharing | null> {
  if (!gathering || gathering.pivots.length >= MAX_PIVOTS) gathering = startGathering();
  const { pivots, answers } = gathering;
  const place = pivots.push(question) - 1;
  return (await answers)[place] ?? null;
}

function inWords({ count, of, capped }: Sharing, hasException: boolean): string {
  const noun = hasException ? `other ${of}` : of;
  const counted = countOf(count, of === 'address' ? [noun, `${noun}es`] : noun);
  return `Shared with ${capped ? 'more than ' : ''}${counted} in this workspace's data`;
}

interface SharedValueProps extends Partial<ComponentProps<typeof ValueLink>> {
  pivot: Pivot;
  /** The entity whose page or row this is, which is not counted. */
  except?: string;
}

/** A guided pivot: a value, and how many other entities share it. */
export function SharedValue({ pivot, except, ...link }: SharedValueProps): ReactNode {
  const question = { ...pivot, except };
  const { data, isError } = useQuery({
    queryKey: ['shared', question],
    queryFn: () => ask(question),
  });
  const isHost = pivot.kind === 'address' || pivot.kind.startsWith('pair');
  const failure = (
    <span className="text-xs text-muted" title="How many share this could not be counted">
      ?
    </span>
  );
  return (
    <ValueLink
      value={pivot.value}
      kind={isHost ? undefined : pivot.kind}
      attribute={pivot.attribute}
      {...link}
      {...(data?.warning && {
        common: true,
        mark: <Badge title={`On the warning list “${data.warning}”`}>Common</Badge>,
      })}
      {...(isError && { mark: failure })}
      shared={data ? data.count + Number(data.capped) : undefined}
      sharedWords={data ? inWords(data, except !== undefined) : undefined}
    />
  );
}
