import { useQuery } from '@tanstack/react-query';
import { Plus, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ListOrigin } from '#contract/routes/intel/lists.ts';
import { api } from '#src/api/client.ts';
import { Button, IconButton } from '#src/ui/controls/button.tsx';
import { Input } from '#src/ui/controls/inputs.tsx';
import { Loaded } from '#src/ui/layout/states.tsx';
import { revealHidden } from '#src/ui/text/format.ts';
import { usePaused } from '#src/ui/use-paused.ts';

const KIND_LABELS = {
  sources: 'Source',
  articles: 'Article',
  profiles: 'Profile',
  projects: 'Project',
};
const OF_EACH_KIND = 4;

async function findOrigins(text: string, signal: AbortSignal): Promise<ListOrigin[]> {
  const size = OF_EACH_KIND;
  const [sources, articles, profiles, projects] = await Promise.all([
    api('GET /api/v1/sources', { filter: text, size }, signal),
    api('GET /pt/v2/articles', { query: text, size }, signal),
    api('GET /pt/v2/intel-profiles', { query: text, size }, signal),
    api('GET /api/v1/projects', { filter: text, size }, signal),
  ]);
  const as = (kind: ListOrigin['kind'], id: string | number, name: string) => ({
    kind,
    id: String(id),
    name,
  });
  return [
    ...sources.results.map(({ id, name }) => as('sources', id, name)),
    ...(articles.articles ?? []).map(({ guid, title }) => as('articles', guid, title)),
    ...profiles.results.map(({ id, title }) => as('profiles', id, title)),
    ...projects.results
      .filter(({ visibility }) => visibility !== 'analyst')
      .map(({ guid, name }) => as('projects', guid, name)),
  ];
}

const keyOf = ({ kind, id }: ListOrigin): string => `${kind} ${id}`;

function OriginName({ origin: { kind, name } }: { origin: ListOrigin }): ReactNode {
  return (
    <span className="min-w-0 truncate">
      <span className="text-muted">{KIND_LABELS[kind]}</span> {revealHidden(name ?? 'that is gone')}
    </span>
  );
}

interface PickerProps {
  id: string;
  value: ListOrigin[];
  onChange: (origins: ListOrigin[]) => void;
}

export function OriginPicker({ id, value, onChange }: PickerProps): ReactNode {
  const [text, setText] = useState('');
  const asked = usePaused(text.trim());
  const found = useQuery({
    queryKey: ['list-origins', asked],
    queryFn: ({ signal }) => findOrigins(asked, signal),
    enabled: asked !== '',
  });

  function add(origin: ListOrigin): void {
    onChange([...value.filter((each) => keyOf(each) !== keyOf(origin)), origin]);
    setText('');
  }

  return (
    <div className="flex flex-col gap-1.5">
      {value.map((origin) => (
        <div
          key={keyOf(origin)}
          className="flex items-center justify-between gap-2 rounded-md border py-0.5 pr-0.5 pl-2"
        >
          <OriginName origin={origin} />
          <IconButton
            icon={X}
            size="small"
            label={`Remove ${origin.name ?? origin.id}`}
            onClick={() => onChange(value.filter((each) => each !== origin))}
          />
        </div>
      ))}
      <Input
        id={id}
        value={text}
        maxLength={200}
        placeholder={value.length > 0 ? 'Add another' : 'Everything'}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={(event) => event.key === 'Enter' && event.preventDefault()}
      />
      {text !== '' && asked !== '' && (
        <Loaded query={found}>
          {(origins) => (
            <div className="flex flex-col items-start gap-1">
              {origins.length === 0 && <p className="text-muted">Nothing has that name.</p>}
              {origins.map((origin) => (
                <Button
                  key={keyOf(origin)}
                  size="small"
                  icon={Plus}
                  className="max-w-full"
                  onClick={() => add(origin)}
                >
                  <OriginName origin={origin} />
                </Button>
              ))}
            </div>
          )}
        </Loaded>
      )}
    </div>
  );
}
