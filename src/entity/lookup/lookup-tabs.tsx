import { type ReactNode, useCallback, useEffect, useState } from 'react';
import { AfterRows } from '#src/entity/after-rows.tsx';
import { type LookupTab, useContributions } from '#src/entity/feature.ts';
import type { Subject } from '#src/entity/value/target.ts';
import { TabCount, Tabs } from '#src/ui/layout/tabs.tsx';

/** The first count that each tab had, by its id. */
type Counts = Record<string, number>;

interface CountProps {
  id: string;
  subject: Subject;
  useCount: NonNullable<LookupTab['useCount']>;
  onCount: (id: string, count: number) => void;
}

function Count({ id, subject, useCount, onCount }: CountProps): ReactNode {
  const count = useCount(subject);
  useEffect(() => {
    if (count !== undefined) onCount(id, count);
  }, [id, count, onCount]);
  return <TabCount count={count} />;
}

/** The first tab that holds something, once all before it are known to be empty. */
function firstFilled(tabs: LookupTab[], counts: Counts): string | undefined {
  const id = tabs.find((tab) => counts[tab.id] !== 0)?.id;
  return id && counts[id] ? id : undefined;
}

export function LookupTabs({ subject }: { subject: Subject }): ReactNode {
  const offered = useContributions('lookupTabs').filter((tab) => tab.types.includes(subject.type));
  const [counts, setCounts] = useState<Counts>({});
  // Resolutions stay open even if empty, since a provider may yet fill them.
  const staysOnFirst = offered[0]?.id === 'resolutions';
  const onCount = useCallback(
    (id: string, count: number) => {
      if (!staysOnFirst) setCounts((known) => ({ [id]: count, ...known }));
    },
    [staysOnFirst],
  );

  const tabs = offered.map(({ id, label, useCount, Content }) => ({
    id,
    label: (
      <>
        {label}{' '}
        {useCount && (
          <AfterRows>
            <Count id={id} subject={subject} useCount={useCount} onCount={onCount} />
          </AfterRows>
        )}
      </>
    ),
    content: <Content subject={subject} />,
  }));
  return <Tabs label="Evidence" tabs={tabs} initial={firstFilled(offered, counts)} />;
}
