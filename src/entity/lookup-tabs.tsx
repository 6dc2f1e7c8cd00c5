import type { ReactNode } from 'react';
import { TabCount, Tabs } from '#src/ui/tabs.tsx';
import { AfterRows } from './after-rows.tsx';
import { type LookupTab, useContributions } from './feature.ts';
import type { Subject } from './target.ts';

interface CountProps {
  subject: Subject;
  useCount: NonNullable<LookupTab['useCount']>;
}

function Count({ subject, useCount }: CountProps): ReactNode {
  return <TabCount count={useCount(subject)} />;
}

export function LookupTabs({ subject }: { subject: Subject }): ReactNode {
  const tabs = useContributions('lookupTabs')
    .filter((tab) => tab.types.includes(subject.type))
    .map(({ id, label, useCount, Content }) => ({
      id,
      label: (
        <>
          {label}{' '}
          {useCount && (
            <AfterRows>
              <Count subject={subject} useCount={useCount} />
            </AfterRows>
          )}
        </>
      ),
      content: <Content subject={subject} />,
    }));
  return <Tabs label="Evidence" tabs={tabs} />;
}
