import type { ReactNode } from 'react';
import { ImportButton } from '#src/entity/import-button.tsx';
import { Loaded, State } from '#src/ui/layout/states.tsx';
import { Time } from '#src/ui/text/time.tsx';
import { useActivity } from './queries.ts';

const SOURCES_NAMED = 6;

/** Tells "searched, and not there" from "there is nothing to search". */
export function NothingFound({ query, title }: { query: string; title: string }): ReactNode {
  return (
    <Loaded query={useActivity(query)}>
      {({ checked }) =>
        checked.length === 0 ? (
          <State
            title="There is no data to search yet"
            action={<ImportButton>Import a DNS log</ImportButton>}
          >
            Import a DNS log from Zeek, Suricata or a passive DNS service to see where names
            pointed, and when.
          </State>
        ) : (
          <State
            kind="nothing-found"
            title={title}
            action={<ImportButton>Import more data</ImportButton>}
          >
            <p>That does not make it safe. These sources were searched:</p>
            <ul className="mx-auto mt-3 grid w-fit grid-cols-[auto_auto] gap-x-6 text-left">
              {checked.slice(0, SOURCES_NAMED).map(({ name, updatedAt }) => (
                <li key={name} className="col-span-2 grid grid-cols-subgrid">
                  <span className="text-text">{name}</span>
                  <span>
                    {updatedAt ? (
                      <>
                        updated <Time value={updatedAt} age="only" />
                      </>
                    ) : (
                      'never updated'
                    )}
                  </span>
                </li>
              ))}
              {checked.length > SOURCES_NAMED && <li>and {checked.length - SOURCES_NAMED} more</li>}
            </ul>
          </State>
        )
      }
    </Loaded>
  );
}
