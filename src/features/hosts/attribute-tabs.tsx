import type { ReactNode } from 'react';
import { RouteTable } from '#src/entity/tables.tsx';
import { type Subject, toTarget } from '#src/entity/value/target.ts';
import {
  componentColumns,
  componentId,
  cookieColumns,
  cookieId,
  holderColumn,
  provenanceColumns,
  trackerColumns,
  trackerId,
} from './columns.tsx';
import { NothingStored } from './nothing-stored.tsx';

const NEWEST_FIRST = { by: 'lastSeen', order: 'desc' } as const;

export function ComponentsTab({ subject: { text: query } }: { subject: Subject }): ReactNode {
  return (
    <RouteTable
      route="GET /pt/v2/host-attributes/components"
      input={{ query }}
      timeRange
      noun="component"
      label={`Components of ${query}`}
      columns={[...componentColumns, holderColumn('Host', query), ...provenanceColumns()]}
      rowId={componentId}
      rowValue={(row) => toTarget(row.label, 'component', row.version ?? undefined)}
      sort={NEWEST_FIRST}
      empty={
        <NothingStored what="components">
          Components are the software that a host runs. Import a scan from nmap -sV or httpx, or a
          HAR capture of one of its pages.
        </NothingStored>
      }
    />
  );
}

export function TrackersTab({ subject: { text: query } }: { subject: Subject }): ReactNode {
  return (
    <RouteTable
      route="GET /pt/v2/host-attributes/trackers"
      input={{ query }}
      timeRange
      noun="tracker"
      label={`Trackers of ${query}`}
      columns={[...trackerColumns, holderColumn('Host', query), ...provenanceColumns()]}
      rowId={trackerId}
      rowValue={(row) => toTarget(row.attributeValue, 'tracker', row.attributeType)}
      sort={NEWEST_FIRST}
      empty={
        <NothingStored what="trackers">
          Analytics IDs, favicon hashes and JARM fingerprints tie together the sites of one owner.
          Import a HAR capture of a page, or results from httpx or Shodan.
        </NothingStored>
      }
    />
  );
}

export function CookiesTab({ subject: { text: query } }: { subject: Subject }): ReactNode {
  return (
    <RouteTable
      route="GET /pt/v2/host-attributes/cookies"
      input={{ query }}
      timeRange
      noun="cookie"
      label={`Cookies of ${query}`}
      columns={[...cookieColumns, holderColumn('Host', query), ...provenanceColumns()]}
      rowId={cookieId}
      rowValue={(row) => toTarget(row.cookieName, 'cookie')}
      sort={NEWEST_FIRST}
      empty={
        <NothingStored what="cookies">
          An unusual cookie name can give away a phishing kit. Import a HAR capture of a page; only
          the names are kept, never the values.
        </NothingStored>
      }
    />
  );
}
