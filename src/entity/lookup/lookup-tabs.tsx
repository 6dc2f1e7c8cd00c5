import { type ReactNode, useCallback, useEffect, useState } from 'react';
import type { ProviderAnswer } from '#contract/routes/data/live.ts';
import { useRead } from '#src/api/hooks.ts';
import { AfterRows } from '#src/entity/after-rows.tsx';
import { reachesOut, useContact } from '#src/entity/contact.ts';
import { type LookupTab, useContributions } from '#src/entity/feature.ts';
import type { Subject } from '#src/entity/value/target.ts';
import { Tabs } from '#src/ui/layout/tabs.tsx';
import { FoldedTabs } from './folded-tabs.tsx';

/** By the id of a tab. */
type Counts = Record<string, number | undefined>;

interface CounterProps {
  id: string;
  subject: Subject;
  useCount: NonNullable<LookupTab['useCount']>;
  onCount: (id: string, count: number | undefined) => void;
}

/** It draws nothing, so a folded tab is still counted and comes back when it fills. */
function Counter({ id, subject, useCount, onCount }: CounterProps): ReactNode {
  const count = useCount(subject);
  useEffect(() => onCount(id, count), [id, count, onCount]);
  return null;
}

/** What the page's panel of live sources has heard. Undefined while that is not known. */
function useHeardAnswers({ text: query }: Subject): ProviderAnswer[] | undefined {
  const contact = useContact().data;
  const heard = useRead('GET /api/v1/answers', { query }, { enabled: false }).data;
  if (!contact) return undefined;
  return reachesOut(contact) ? heard?.results : [];
}

/** A provider that is still being asked, or gave no whole answer, may know what the tab lacks. */
function awaitsProvider({ topics }: LookupTab, answers: ProviderAnswer[] | undefined): boolean {
  if (!topics) return false;
  if (!answers) return true;
  return answers
    .filter((answer) => answer.topics.some((topic) => topics.includes(topic)))
    .some(({ state }) => !['found', 'empty', 'not-asked'].includes(state));
}

/** The first tab that holds something, once all before it are known to be empty. */
function firstFilled(tabs: LookupTab[], counts: Counts): string | undefined {
  const id = tabs.find((tab) => counts[tab.id] !== 0)?.id;
  return id && counts[id] ? id : undefined;
}

function TabsOf({ subject }: { subject: Subject }): ReactNode {
  const offered = useContributions('lookupTabs').filter((tab) => tab.types.includes(subject.type));
  const answers = useHeardAnswers(subject);
  const [counts, setCounts] = useState<Counts>({});
  const [firstCounts, setFirstCounts] = useState<Counts>({});
  const onCount = useCallback((id: string, count: number | undefined) => {
    setCounts((known) => ({ ...known, [id]: count }));
    setFirstCounts((known) => ({ ...known, [id]: known[id] ?? count }));
  }, []);

  const tabs = offered.map((tab) => ({
    id: tab.id,
    label: tab.label,
    count: counts[tab.id],
    folded: counts[tab.id] === 0 && !awaitsProvider(tab, answers),
    content: <tab.Content subject={subject} />,
  }));
  // Resolutions stay open even if empty, since a provider may yet fill them.
  const initial = offered[0]?.id === 'resolutions' ? undefined : firstFilled(offered, firstCounts);

  function fold(folded: { id: string; to: string }[]): ReactNode {
    const linked = offered.flatMap((tab) =>
      folded.flatMap(({ id, to }) => (id === tab.id ? { ...tab, to } : [])),
    );
    return <FoldedTabs tabs={linked} answers={answers ?? []} />;
  }
  return (
    <>
      <Tabs label="Evidence" tabs={tabs} initial={initial} fold={fold} />
      <AfterRows>
        {offered.map(
          ({ id, useCount }) =>
            useCount && (
              <Counter key={id} id={id} subject={subject} useCount={useCount} onCount={onCount} />
            ),
        )}
      </AfterRows>
    </>
  );
}

/** Another value starts afresh, so that no count of the last one folds a tab. */
export function LookupTabs({ subject }: { subject: Subject }): ReactNode {
  return <TabsOf key={subject.text} subject={subject} />;
}
