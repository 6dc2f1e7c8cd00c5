import type { ReactNode } from 'react';
import { addressScope } from '#contract/values/addresses.ts';
import { unicodeName } from '#contract/values/names.ts';
import { type Value, VALUE_LABELS } from '#contract/values/values.ts';
import { useRead } from '#src/api/hooks.ts';
import { AfterRows } from '#src/entity/after-rows.tsx';
import { useContributions } from '#src/entity/feature.ts';
import { LookupTabs } from '#src/entity/lookup/lookup-tabs.tsx';
import { TimeRangePicker } from '#src/entity/lookup/time-range-picker.tsx';
import { ScopeBadge } from '#src/entity/scope-badge.tsx';
import { ValueButtons } from '#src/entity/value/value-buttons.tsx';
import { ValueLink } from '#src/entity/value/value-link.tsx';
import { ValueTags } from '#src/entity/value/value-tags.tsx';
import { Boundary } from '#src/ui/layout/boundary.tsx';
import { Fact, Facts } from '#src/ui/layout/facts.tsx';
import { Page } from '#src/ui/layout/page.tsx';
import { Loaded, Skeleton } from '#src/ui/layout/states.tsx';
import { capitalize, revealHidden } from '#src/ui/text/format.ts';
import { OverallVerdictBadge } from '#src/ui/text/verdict.tsx';
import { FlagsFact } from './flags-fact.tsx';
import { SeenFacts } from './seen-facts.tsx';

const LONGEST_LARGE_TITLE = 48;

interface PartsProps {
  slot: 'lookupFacts' | 'lookupPanels';
  value: Value;
}

function ContributedParts({ slot, value }: PartsProps): ReactNode {
  return useContributions(slot)
    .filter((part) => part.types?.includes(value.type) ?? true)
    .map(({ Content }, index) => (
      <Boundary key={index}>
        <Content value={value} />
      </Boundary>
    ));
}

function ParentFact({ label, value }: { label: string; value: string }): ReactNode {
  return (
    <Fact label={label}>
      <span className="-mt-0.5 block">
        <ValueLink value={value} />
      </span>
    </Fact>
  );
}

export function ValuePage({ value }: { value: Value }): ReactNode {
  const { type, text } = value;
  const enrichment = useRead('GET /pt/v2/enrichment', { query: text, subdomains: false });
  const reputation = useRead('GET /pt/v2/reputation', { query: text }).data;
  const unicode = type === 'domain' && unicodeName(text);
  const heading = (
    <span
      className={
        text.length > LONGEST_LARGE_TITLE
          ? 'block py-1 font-mono text-lg'
          : 'block font-mono max-sm:text-lg'
      }
    >
      {revealHidden(text)}
    </span>
  );
  const badges = (
    <>
      {unicode && <bdi className="text-lg wrap-anywhere text-muted">{revealHidden(unicode)}</bdi>}
      {reputation && <OverallVerdictBadge verdict={reputation.verdict} />}
      {type === 'ip' && <ScopeBadge scope={addressScope(text)} />}
    </>
  );
  const actions = (
    <>
      <TimeRangePicker />
      <ValueButtons targets={[{ type, text }]} withTag={false} />
    </>
  );

  return (
    <Page
      title={text}
      heading={heading}
      crumbs={[{ label: 'Lookup' }, { label: capitalize(VALUE_LABELS[type]) }]}
      badges={badges}
      actions={actions}
    >
      <Loaded
        query={enrichment}
        name="Its classification and tags"
        skeleton={<Skeleton className="h-10" />}
      >
        {(record) => (
          <Facts layout="row">
            <SeenFacts value={value} />
            {'host' in value && <ParentFact label="Host" value={value.host} />}
            {type === 'domain' && record.primaryDomain && record.primaryDomain !== text && (
              <ParentFact label="Domain" value={record.primaryDomain} />
            )}
            <AfterRows>
              <ContributedParts slot="lookupFacts" value={value} />
            </AfterRows>
            <FlagsFact value={value} record={record} />
            <Fact label="Tags">
              <span className="-mt-0.5 block">
                <ValueTags value={text} tags={record.tags} />
              </span>
            </Fact>
          </Facts>
        )}
      </Loaded>
      <ContributedParts slot="lookupPanels" value={value} />
      <LookupTabs subject={value} />
    </Page>
  );
}
