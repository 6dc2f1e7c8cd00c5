import { clsx } from 'clsx';
import { Search } from 'lucide-react';
import { type FormEvent, type ReactNode, useRef, useState } from 'react';
import { useNavigate } from 'react-router';
import { pageOfList } from '#src/entity/saved-list.ts';
import { pageOfSubject, readSearch } from '#src/entity/value/target.ts';
import { Key } from '#src/ui/text/badge.tsx';
import { useShortcut } from '#src/ui/use-shortcut.ts';

/** Several values, or a range of addresses, go to bulk lookup. */
async function pageOfSearch(text: string): Promise<string> {
  const subject = readSearch(text);
  if (subject.type !== 'keyword' || !/[.:].*[.:]|\w{32}/.test(text)) return pageOfSubject(subject);
  // Loaded only now, since the list of public suffixes is too large for the first load.
  const { findValues } = await import('#contract/values/find-values.ts');
  const values = findValues(text);
  if (values.length > 1) return pageOfList(values.map((value) => value.text));
  return pageOfSubject(values[0]?.type === 'cidr' ? values[0] : subject);
}

export function SearchBox(): ReactNode {
  const navigate = useNavigate();
  const input = useRef<HTMLInputElement>(null);
  const [text, setText] = useState('');

  useShortcut('/', (event) => {
    event.preventDefault();
    input.current?.focus();
  });

  function lookUp(event: FormEvent): void {
    event.preventDefault();
    if (!readSearch(text).text) return;
    setText('');
    input.current?.blur();
    void pageOfSearch(text).then(navigate);
  }

  return (
    <search className="max-w-xl min-w-0 flex-1">
      <form onSubmit={lookUp} className="relative">
        <Search className="pointer-events-none absolute top-2 left-2.5 text-muted" />
        <input
          ref={input}
          type="search"
          aria-label="Search"
          placeholder="Look up a domain, address, hash or keyword"
          autoComplete="off"
          autoCapitalize="off"
          spellCheck={false}
          value={text}
          onChange={(event) => setText(event.target.value)}
          onKeyDown={(event) => event.key === 'Escape' && event.currentTarget.blur()}
          className={clsx(
            'peer h-8 w-full truncate rounded-md border border-border-strong',
            'bg-surface-sunken pr-2 pl-8 -outline-offset-1 placeholder:text-muted',
            'focus:bg-surface',
          )}
        />
        <span className="pointer-events-none absolute top-1.5 right-1.5 flex peer-focus:hidden max-sm:hidden">
          <Key>/</Key>
        </span>
      </form>
    </search>
  );
}
