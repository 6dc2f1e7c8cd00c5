import { useQuery } from '@tanstack/react-query';
import { Command } from 'cmdk';
import { Search } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useNavigate } from 'react-router';
import { VALUE_LABELS } from '#contract/values/values.ts';
import { type PaletteSearch, useContributions } from '#src/entity/feature.ts';
import { pageOfSubject, readSearch } from '#src/entity/value/target.ts';
import { Modal } from '#src/ui/overlays/dialog.tsx';
import { Key } from '#src/ui/text/badge.tsx';
import { capitalize, revealHidden } from '#src/ui/text/format.ts';
import { type PaletteCommand, useCommandGroups } from './palette-commands.tsx';

const MIN_SEARCH_LENGTH = 2;
const MAX_HITS = 5;
const TYPING_PAUSE_MS = 120;

interface GroupProps {
  heading: string;
  commands: PaletteCommand[];
  onChoose: (command: PaletteCommand) => void;
}

function Group({ heading, commands, onChoose }: GroupProps): ReactNode {
  if (commands.length === 0) return null;
  return (
    <Command.Group
      heading={<span className="block px-2 pt-2 pb-1 text-xs text-muted">{heading}</span>}
    >
      {commands.map((command, index) => (
        <Command.Item
          key={index}
          value={`${heading} ${index}`}
          onSelect={() => onChoose(command)}
          className="flex h-8 cursor-pointer items-center gap-2.5 rounded-md px-2 aria-selected:bg-text/7"
        >
          <command.icon className="text-muted" />
          <span className="truncate">{revealHidden(command.label)}</span>
          <span className="ml-auto max-w-1/2 shrink-0 truncate text-xs text-muted">
            {command.hint}
          </span>
        </Command.Item>
      ))}
    </Command.Group>
  );
}

interface SearchGroupProps extends PaletteSearch, Pick<GroupProps, 'onChoose'> {
  text: string;
}

function SearchGroup({ heading, icon, search, text, onChoose }: SearchGroupProps): ReactNode {
  const { data = [], error } = useQuery({
    queryKey: ['palette', heading, text],
    async queryFn({ signal }) {
      // The next keystroke aborts this, so only a pause in the typing reaches the server.
      await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE_MS));
      signal.throwIfAborted();
      return search(text, signal);
    },
  });
  if (error) {
    return <p className="px-2 py-1.5 text-xs text-danger">{heading} could not be searched</p>;
  }
  const commands = data.slice(0, MAX_HITS).map((hit) => ({ ...hit, icon }));
  return <Group heading={heading} commands={commands} onChoose={onChoose} />;
}

export function Palette({ onClose }: { onClose: () => void }): ReactNode {
  const navigate = useNavigate();
  const [typed, setTyped] = useState('');
  const groups = useCommandGroups();
  const searches = useContributions('searches');
  const text = typed.trim();
  const words = text.toLowerCase().split(/\s+/);
  const matches = ({ label, hint = '', minor }: PaletteCommand): boolean =>
    text ? words.every((word) => `${label} ${hint}`.toLowerCase().includes(word)) : !minor;

  function choose({ to, run }: PaletteCommand): void {
    onClose();
    if (to) void navigate(to);
    // Once the palette has given focus back, so that what opens next can take it.
    if (run) requestAnimationFrame(() => setTimeout(run));
  }

  const subject = readSearch(text);
  const isKeyword = subject.type === 'keyword';
  const lookUp = {
    label: isKeyword ? `Search for “${subject.text}”` : `Look up ${subject.text}`,
    hint: isKeyword ? 'Keyword' : capitalize(VALUE_LABELS[subject.type]),
    icon: Search,
    to: pageOfSubject(subject),
  };
  const lookUpGroup = subject.text && (
    <Group heading="Look up" commands={[lookUp]} onChoose={choose} />
  );

  return (
    <Modal
      title="Command palette"
      onClose={onClose}
      className="floating inset-x-3 top-[12dvh] mx-auto max-w-xl"
    >
      <Command label="Command palette" shouldFilter={false} vimBindings={false} loop>
        <Command.Input
          value={typed}
          onValueChange={setTyped}
          placeholder="Paste a value, or find a page or an action"
          className="h-12 w-full border-b px-4 text-base outline-none placeholder:text-muted"
        />
        <Command.List className="max-h-[min(24rem,60dvh)] scroll-py-2 overflow-y-auto px-2 pb-2">
          {!isKeyword && lookUpGroup}
          {groups.map(({ heading, commands }) => (
            <Group
              key={heading}
              heading={heading}
              commands={commands.filter(matches)}
              onChoose={choose}
            />
          ))}
          {text.length >= MIN_SEARCH_LENGTH &&
            searches.map((search) => (
              <SearchGroup key={search.heading} {...search} text={text} onChoose={choose} />
            ))}
          {isKeyword && lookUpGroup}
        </Command.List>
      </Command>
      <p className="flex items-center gap-1.5 border-t px-4 py-2 text-xs text-muted max-sm:hidden">
        <Key>↑</Key>
        <Key>↓</Key>
        <span className="mr-3">Move</span>
        <Key>Enter</Key>
        <span className="mr-3">Choose</span>
        <Key>Esc</Key>
        Close
      </p>
    </Modal>
  );
}
