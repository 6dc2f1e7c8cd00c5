import { Search, TextSearch } from 'lucide-react';
import { type FormEvent, type ReactNode, Suspense } from 'react';
import { Link, useNavigate } from 'react-router';
import { pages, withQuery } from '#contract/pages.ts';
import { refang } from '#contract/values/defang.ts';
import { VALUE_LABELS } from '#contract/values/values.ts';
import { useContributions } from '#src/entity/feature.ts';
import { LookupTabs } from '#src/entity/lookup/lookup-tabs.tsx';
import { TimeRangePicker } from '#src/entity/lookup/time-range-picker.tsx';
import { useTimeRange } from '#src/entity/lookup/time-range.ts';
import { pageOfSubject, readSearch } from '#src/entity/value/target.ts';
import { Button } from '#src/ui/controls/button.tsx';
import { Input, Select } from '#src/ui/controls/inputs.tsx';
import { Notice } from '#src/ui/layout/notice.tsx';
import { Page } from '#src/ui/layout/page.tsx';
import { Skeleton, State } from '#src/ui/layout/states.tsx';
import { useUrlState } from '#src/ui/use-url-state.ts';
import { EVERYWHERE, type SearchTarget, SCOPES } from './scopes.ts';

const KEYWORD_LENGTH = { min: 3, max: 253 };

interface SearchProps {
  query: string;
  scope: SearchTarget;
}

function SearchForm({ query, scope }: SearchProps): ReactNode {
  const navigate = useNavigate();
  const [range] = useTimeRange();

  function submit(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const { tab, field } = SCOPES.find(({ value }) => value === form.get('scope')) ?? EVERYWHERE;
    const asked = String(form.get('query')).trim();
    void navigate(withQuery(pages.search(), { query: asked, tab, field, ...range }));
  }

  return (
    <form
      aria-label="Search stored data"
      onSubmit={submit}
      className="flex max-w-4xl flex-wrap gap-2"
    >
      <Select
        name="scope"
        aria-label="Where to search"
        options={SCOPES}
        defaultValue={scope.value}
        className="w-full sm:w-64"
      />
      <Input
        name="query"
        aria-label="What to search for"
        placeholder="A brand, an e-mail address, an organization…"
        defaultValue={query}
        required
        maxLength={KEYWORD_LENGTH.max}
        spellCheck={false}
        autoComplete="off"
        className="flex-1 basis-40"
      />
      <Button type="submit" variant="primary" icon={Search}>
        Search
      </Button>
    </form>
  );
}

function Results({ query, scope }: SearchProps): ReactNode {
  const tab = useContributions('lookupTabs').find(
    ({ id, types }) => id === scope.tab && types.includes('keyword'),
  );
  if (query === '') {
    return (
      <State icon={TextSearch} title="Search what this workspace holds">
        A keyword matches part of a DNS name, a WHOIS value or a certificate field. Choose a field
        to match its whole value instead. Case makes no difference.
      </State>
    );
  }
  if (tab) {
    return (
      <Suspense fallback={<Skeleton className="h-64" />}>
        <tab.Content subject={{ type: 'keyword', text: query }} />
      </Suspense>
    );
  }
  const text = refang(query);
  if (text.length < KEYWORD_LENGTH.min) {
    return <State kind="not-checked" title="A keyword needs at least three characters" />;
  }
  return <LookupTabs subject={{ type: 'keyword', text }} />;
}

/** A keyword matches text only, so a value is better served by its own page. */
function OwnPageLink({ query }: { query: string }): ReactNode {
  const subject = readSearch(query);
  if (subject.type === 'keyword') return null;
  return (
    <Notice>
      This searches for text. All that is known of the {VALUE_LABELS[subject.type]} is on its own
      page:{' '}
      <Link to={pageOfSubject(subject)} className="link wrap-anywhere">
        Look up {subject.text}
      </Link>
    </Notice>
  );
}

export function SearchPage(): ReactNode {
  const [params] = useUrlState();
  const query = params.get('query')?.trim() ?? '';
  const asked = `${params.get('tab')} ${params.get('field')}`;
  const scope = SCOPES.find(({ value }) => value === asked) ?? EVERYWHERE;
  return (
    <Page title="Search" crumbs={[{ label: 'Investigate' }]} actions={<TimeRangePicker />}>
      <SearchForm key={`${scope.value} ${query}`} query={query} scope={scope} />
      <OwnPageLink query={query} />
      <Results query={query} scope={scope} />
    </Page>
  );
}
