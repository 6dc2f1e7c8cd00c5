import type { ReactNode } from 'react';
import { pages } from '#contract/pages.ts';
import { VALUE_LABELS } from '#contract/values/values.ts';
import { useRecentLookups } from '#src/entity/lookup/recent-lookups.ts';
import { readSubject } from '#src/entity/value/target.ts';
import { ValueLink } from '#src/entity/value/value-link.tsx';
import { List, ListItem, Panel } from '#src/ui/layout/panel.tsx';
import { capitalize } from '#src/ui/text/format.ts';

const SHOWN = 5;

function typeLabel(text: string): string {
  const { type } = readSubject(text);
  return type === 'keyword' ? 'Keyword' : capitalize(VALUE_LABELS[type]);
}

export function RecentPanel(): ReactNode {
  const recent = useRecentLookups().slice(0, SHOWN);
  if (recent.length === 0) return null;
  return (
    <Panel title="Recent lookups" flush>
      <List>
        {recent.map((text) => (
          <ListItem key={text} aside={typeLabel(text)}>
            <ValueLink value={text} to={pages.lookup(text)} />
          </ListItem>
        ))}
      </List>
    </Panel>
  );
}
