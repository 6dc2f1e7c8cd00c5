import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { pages } from '#contract/pages.ts';
import { type Target, toTarget } from '#src/entity/value/target.ts';
import { useUrlState } from '#src/ui/use-url-state.ts';
import {
  componentColumns,
  componentId,
  cookieColumns,
  cookieId,
  trackerColumns,
  trackerId,
} from './columns.tsx';
import { PivotFrame } from './pivot-frame.tsx';
import { productName, trackerTypeLabel } from './words.ts';

function useTarget(kind: string): Target {
  const [params] = useUrlState();
  return toTarget(params.get('value') ?? '', kind, params.get('attribute') ?? undefined);
}

export function TrackerPage(): ReactNode {
  const target = useTarget('tracker');
  const { text: value, attribute: type } = target;
  return (
    <PivotFrame
      noun="Tracker"
      target={target}
      description={`${type ? trackerTypeLabel(type) : 'Tracker'}. Sites that share a rare one often have one owner, though a copied page keeps its original’s.`}
      route="GET /pt/v2/trackers/:value"
      input={{ value, type }}
      columns={type ? [] : trackerColumns.slice(1)}
      rowId={trackerId}
    />
  );
}

export function CookiePage(): ReactNode {
  const target = useTarget('cookie');
  return (
    <PivotFrame
      noun="Cookie"
      target={target}
      description="Sites that set a cookie of this name. A rare name points to one application or kit."
      route="GET /pt/v2/cookies/name/:value"
      input={{ value: target.text }}
      columns={cookieColumns.filter(({ id }) => id === 'cookieDomain')}
      rowId={cookieId}
    />
  );
}

export function CookieDomainPage(): ReactNode {
  const target = useTarget('cookie-domain');
  return (
    <PivotFrame
      noun="Cookie domain"
      target={target}
      description="Sites that set cookies for this domain."
      route="GET /pt/v2/cookies/domain/:value"
      input={{ value: target.text }}
      columns={cookieColumns.filter(({ id }) => id === 'cookieName')}
      rowId={cookieId}
    />
  );
}

export function ComponentPage(): ReactNode {
  const target = useTarget('component');
  const { text: label, attribute: version } = target;
  const everyVersion = (
    <Link className="link" to={pages.pivot('component', label)}>
      Show every version
    </Link>
  );
  return (
    <PivotFrame
      noun="Component"
      target={target}
      title={productName({ label, version: version ?? null })}
      description={<>Where this software was seen, port by port. {version && everyVersion}</>}
      route="GET /pt/v2/components/:value"
      input={{ value: label, version }}
      columns={componentColumns.filter(({ id }) => id !== 'label' || !version)}
      rowId={componentId}
    />
  );
}
