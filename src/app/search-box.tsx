import { clsx } from 'clsx';
import { Search } from 'lucide-react';
import { type FormEvent, type ReactNode, useRef, useState } from 'react';
import { useNavigate } from 'react-router';
import { pageOfSubject, readSubject } from '#src/entity/value/target.ts';
import { Key } from '#src/ui/text/badge.tsx';
import { useShortcut } from '#src/ui/use-shortcut.ts';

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
    const subject = readSubject(text);
    if (!subject.text) return;
    setText('');
    input.current?.blur();
    void navigate(pageOfSubject(subject));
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
