import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { pages } from '#contract/pages.ts';
import type { Value } from '#contract/values/values.ts';
import { useRead } from '#src/api/hooks.ts';
import { useCan } from '#src/api/session.ts';
import { reachesOut, useContact } from '#src/entity/contact.ts';
import { Fact } from '#src/ui/layout/facts.tsx';
import { formatNumber } from '#src/ui/text/format.ts';

export function PopularityFact({ value }: { value: Value }): ReactNode {
  const popularity = useRead('GET /api/v1/popularity', { query: value.text }).data;
  if (!popularity?.rank) return null;
  return (
    <Fact label={popularity.domain === value.text ? 'Popularity' : 'Domain’s popularity'}>
      Rank {formatNumber(popularity.rank)}
    </Fact>
  );
}

/** Stands in for the panel of answers where no provider may be asked. */
export function NotAskedFact(): ReactNode {
  const contact = useContact().data;
  const isAdmin = useCan('admin');
  if (!contact || reachesOut(contact)) return null;
  return (
    <Fact label="Live sources">
      <span className="text-muted">{contact.offline ? 'Offline' : 'Not asked'}</span>
      {isAdmin && !contact.offline && (
        <Link to={pages.settings('contact')} className="link ml-2">
          Set up
        </Link>
      )}
    </Fact>
  );
}
