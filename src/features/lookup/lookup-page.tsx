import { type ReactNode, useEffect } from 'react';
import { Navigate, useLocation } from 'react-router';
import { pages } from '#contract/pages.ts';
import { addressScope } from '#contract/values/addresses.ts';
import { explainUnreadable, type Value } from '#contract/values/values.ts';
import { useRead } from '#src/api/hooks.ts';
import { useUser } from '#src/api/session.ts';
import { LookupTabs } from '#src/entity/lookup/lookup-tabs.tsx';
import { rememberLookup } from '#src/entity/lookup/recent-lookups.ts';
import { TimeRangePicker } from '#src/entity/lookup/time-range-picker.tsx';
import { pageOfSubject, readSubject } from '#src/entity/value/target.ts';
import { Page, PageSkeleton } from '#src/ui/layout/page.tsx';
import { State } from '#src/ui/layout/states.tsx';
import { revealHidden, shorten } from '#src/ui/text/format.ts';
import { useRestOfPath } from '#src/ui/use-rest-of-path.ts';
import { ValuePage } from './value-page.tsx';

const KEYWORD_LENGTH = { min: 3, max: 253 };
const MEANT_AS_ADDRESS = /^\d+(?:\.\d+){3}(?:\/\d+)?$/;

function keywordProblem(text: string): string | null {
  if (MEANT_AS_ADDRESS.test(text)) return explainUnreadable(text, ['ip', 'cidr']);
  if (text.length > KEYWORD_LENGTH.max) {
    return 'This is no single value, and too long for a keyword';
  }
  return text.length < KEYWORD_LENGTH.min ? 'A keyword needs at least three characters' : null;
}

/** A private address that sensors saw at work is a machine of ours. Naming a tab asks for its lookup. */
function AddressPage({ value }: { value: Value }): ReactNode {
  const { search } = useLocation();
  const enabled = !new URLSearchParams(search).has('tab') && addressScope(value.text) === 'private';
  const machine = useRead('GET /api/v1/machines/:address', { address: value.text }, { enabled });

  if (enabled && machine.isPending) return <PageSkeleton />;
  if (enabled && machine.data?.firstSeen) {
    return <Navigate replace to={pages.machine(value.text) + search} />;
  }
  return <ValuePage value={value} />;
}

function KeywordPage({ text }: { text: string }): ReactNode {
  const problem = keywordProblem(text);
  return (
    <Page
      title={revealHidden(shorten(text, 80))}
      crumbs={[{ label: 'Lookup' }, { label: 'Keyword' }]}
      actions={!problem && <TimeRangePicker />}
    >
      {problem ? (
        <State kind="not-checked" title="This cannot be looked up">
          {problem}.
        </State>
      ) : (
        <LookupTabs subject={{ type: 'keyword', text }} />
      )}
    </Page>
  );
}

export function LookupPage(): ReactNode {
  const asked = useRestOfPath(pages.lookup(''));
  const { search } = useLocation();
  const { email } = useUser();
  const subject = readSubject(asked);
  const address = subject.type === 'cve' ? pages.lookup(subject.text) : pageOfSubject(subject);
  // One value has one address, however it was spelt.
  const isNormal = subject.type === 'keyword' || address === pages.lookup(asked);

  useEffect(() => {
    if (isNormal && asked) rememberLookup(email, asked);
  }, [email, asked, isNormal]);

  if (!subject.text) return <Navigate replace to={pages.home()} />;
  if (!isNormal) return <Navigate replace to={address + search} />;
  if (subject.type === 'ip') return <AddressPage value={subject} />;
  return subject.type === 'keyword' ? (
    <KeywordPage text={subject.text} />
  ) : (
    <ValuePage value={subject} />
  );
}
