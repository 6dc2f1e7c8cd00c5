import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { useRead } from '#src/api/hooks.ts';
import { Button } from '#src/ui/controls/button.tsx';
import { Input, plainOptions, Select } from '#src/ui/controls/inputs.tsx';
import { Intro } from '#src/ui/layout/intro.tsx';
import { Section } from '#src/ui/layout/panel.tsx';
import { Loaded, Skeleton, State } from '#src/ui/layout/states.tsx';
import { saveFile } from '#src/ui/save-file.ts';
import { useUrlState } from '#src/ui/use-url-state.ts';
import { OperationItem } from './api-operation.tsx';
import { listOperations, type Operation } from './openapi.ts';

const groupsOf = (operations: Operation[]): string[] => [
  ...new Set(operations.map(({ group }) => group)),
];

function Reference({ operations }: { operations: Operation[] }): ReactNode {
  const [params, change] = useUrlState();
  const [filter, group] = [params.get('filter') ?? '', params.get('group') ?? ''];
  const words = filter.toLowerCase().split(/\s+/);
  const shown = operations.filter((each) => {
    const text = `${each.method} ${each.path} ${each.summary}`.toLowerCase();
    return (!group || each.group === group) && words.every((word) => text.includes(word));
  });
  return (
    <>
      <div className="flex flex-wrap gap-2">
        <Input
          type="search"
          aria-label="Filter routes"
          placeholder="Filter routes"
          className="max-w-64"
          defaultValue={filter}
          onChange={({ target }) => change({ filter: target.value }, { replace: true })}
        />
        <Select
          aria-label="Topic"
          value={group}
          options={[{ value: '', label: 'All topics' }, ...plainOptions(groupsOf(operations))]}
          onChange={({ target }) => change({ group: target.value })}
        />
      </div>
      {shown.length === 0 && <State kind="no-match" title="No route matches" />}
      {groupsOf(shown).map((name) => (
        <Section key={name} title={name} className="mt-3">
          <div className="divide-y overflow-hidden rounded-lg border">
            {shown
              .filter((each) => each.group === name)
              .map((each) => (
                <OperationItem key={`${each.method} ${each.path}`} operation={each} />
              ))}
          </div>
        </Section>
      ))}
    </>
  );
}

export function ApiReferenceSection(): ReactNode {
  const query = useRead('GET /api/v1/openapi.json', {});
  const save = (): void =>
    saveFile(
      new File([JSON.stringify(query.data, null, 2)], 'openapi.json', { type: 'application/json' }),
    );
  return (
    <Intro
      text="Send your e-mail address and an API key as HTTP Basic credentials. Every route under /pt/v2 is also under /v2."
      action={
        query.data && (
          <Button icon={Download} onClick={save}>
            OpenAPI document
          </Button>
        )
      }
    >
      <Loaded query={query} skeleton={<Skeleton className="h-96" />}>
        {(document) => <Reference operations={listOperations(document)} />}
      </Loaded>
    </Intro>
  );
}
