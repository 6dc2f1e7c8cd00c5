import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { ImportRecord } from '#contract/routes/data/data.ts';
import type { ImportEffect } from '#contract/routes/data/preview.ts';
import { useRead } from '#src/api/hooks.ts';
import { Panel, Section } from '#src/ui/layout/panel.tsx';
import { Loaded } from '#src/ui/layout/states.tsx';
import { capitalize, formatNumber, revealHidden } from '#src/ui/text/format.ts';

const PLURALS: Record<ImportEffect['what'], string> = {
  article: 'articles',
  asset: 'assets',
  finding: 'findings',
  match: 'matches',
  alert: 'alerts',
};

function EffectPanel({
  effect: { change, what, total, items },
}: {
  effect: ImportEffect;
}): ReactNode {
  return (
    <Panel
      title={`${capitalize(change)} ${formatNumber(total)} ${total === 1 ? what : PLURALS[what]}`}
    >
      <ul className="flex flex-col gap-1.5">
        {items.map(({ label, link }, index) => (
          <li key={index} className="wrap-anywhere">
            <Link to={link} className="link">
              {revealHidden(label)}
            </Link>
          </li>
        ))}
        {total > items.length && (
          <li className="text-muted">and {formatNumber(total - items.length)} more</li>
        )}
      </ul>
    </Panel>
  );
}

export function ImportEffects({ record: { id } }: { record: ImportRecord }): ReactNode {
  const effects = useRead('GET /api/v1/imports/:id/effects', { id });
  const { shared, partial } = effects.data ?? {};
  const notes = [
    shared && 'One command imported several files, so the others may have caused some of this.',
    partial &&
      'Other data was being deleted at the time. Assets, findings, look-alikes and their alerts are then worked out for both together, so they are not listed here.',
  ];
  return (
    <Section title="What followed" description={notes.filter(Boolean).join(' ')}>
      <Loaded query={effects}>
        {({ results }) =>
          results.length === 0 ? (
            <p className="text-muted">
              No {partial ? 'article or match' : 'article, match, asset, finding or alert'} came of
              it.
            </p>
          ) : (
            <div className="grid items-start gap-4 lg:grid-cols-2">
              {results.map((effect) => (
                <EffectPanel key={`${effect.change} ${effect.what}`} effect={effect} />
              ))}
            </div>
          )
        }
      </Loaded>
    </Section>
  );
}
