import type { ReactNode } from 'react';
import { pages } from '#contract/pages.ts';
import { ValueLink } from '#src/entity/value/value-link.tsx';
import { Panel } from '#src/ui/layout/panel.tsx';
import { useDemo } from './demo-banner.tsx';

export function ExamplesPanel(): ReactNode {
  const demo = useDemo().data;
  if (demo?.state !== 'loaded' || demo.examples.length === 0) return null;
  return (
    <Panel title="Try a lookup" description="Values from the demo's story" flush>
      <ul className="grid gap-x-6 gap-y-3 px-4 py-3 sm:grid-cols-2 xl:grid-cols-[repeat(4,auto)]">
        {demo.examples.map(({ value, description }) => (
          <li key={value} className="min-w-0">
            <ValueLink value={value} to={pages.lookup(value)} />
            <p className="text-xs text-muted">{description}</p>
          </li>
        ))}
      </ul>
    </Panel>
  );
}
