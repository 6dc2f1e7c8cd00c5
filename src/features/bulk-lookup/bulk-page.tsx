import { Search } from 'lucide-react';
import { type ReactNode, useDeferredValue, useMemo, useState } from 'react';
import { useLocation, useNavigate } from 'react-router';
import { findValues } from '#contract/values/find-values.ts';
import { listInLink, pageOfList } from '#src/entity/saved-list.ts';
import { Button } from '#src/ui/controls/button.tsx';
import { Textarea } from '#src/ui/controls/inputs.tsx';
import { Notice } from '#src/ui/layout/notice.tsx';
import { Page } from '#src/ui/layout/page.tsx';
import { countOf, formatNumber } from '#src/ui/text/format.ts';
import { useUrlState } from '#src/ui/use-url-state.ts';
import { ResultsTable } from './results-table.tsx';

/** The contract's limit. Importing it from there would bring Zod along. */
const MOST_VALUES = 10_000;

function whyNot(count: number): string | undefined {
  if (count === 0) return 'The text holds no domain, address, URL, e-mail address, hash or CVE';
  if (count <= MOST_VALUES) return undefined;
  return `Up to ${formatNumber(MOST_VALUES)} values can be looked up at once`;
}

function PasteForm({ list }: { list: string[] }): ReactNode {
  const navigate = useNavigate();
  // The link holds only the values. The browser's history keeps the text that they came from.
  const pasted: string | undefined = useLocation().state?.pasted;
  const [text, setText] = useState(pasted ?? list.join('\n'));
  const settled = useDeferredValue(text);
  const found = useMemo(() => findValues(settled).map((value) => value.text), [settled]);
  const obstacle = whyNot(found.length);

  return (
    <div className="flex flex-col gap-2">
      <Textarea
        aria-label="Text to search for values"
        placeholder="Paste a report, an e-mail or a list"
        className="font-mono"
        rows={list.length > 0 ? 3 : 12}
        spellCheck={false}
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      <div className="flex flex-wrap items-center gap-3">
        <Button
          variant="primary"
          icon={Search}
          disabledReason={obstacle}
          onClick={() => navigate(pageOfList(found), { state: { pasted: text } })}
        >
          Look up
        </Button>
        <output className="text-muted">
          {settled.trim() && (obstacle ?? `${countOf(found.length, 'value')} in the text`)}
        </output>
      </div>
    </div>
  );
}

export function BulkPage(): ReactNode {
  const [params] = useUrlState();
  const list = listInLink(params);
  return (
    <Page
      title="Bulk lookup"
      crumbs={[{ label: 'Investigate' }]}
      description="Each indicator in a text, defanged or not, becomes a row with what the stored data says of it."
    >
      {!list && (
        <Notice tone="warning">
          This list was too long for a link, and this browser no longer holds it. Paste it again.
        </Notice>
      )}
      <PasteForm key={params.get('list') ?? params.get('values')} list={list ?? []} />
      {list && list.length > 0 && <ResultsTable values={list} />}
    </Page>
  );
}
