import { Radar } from 'lucide-react';
import type { ReactNode } from 'react';
import { pages } from '#contract/pages.ts';
import type { MatchStory, SharedHost, StoryMachine } from '#contract/routes/intel/matches.ts';
import { STORY_WINDOW_MS } from '#contract/terms/intel.ts';
import { toIsoTime } from '#contract/time.ts';
import { EventRow } from '#src/entity/machine/event-row.tsx';
import { MachineLink } from '#src/entity/machine/machine-link.tsx';
import { ValueLink } from '#src/entity/value/value-link.tsx';
import { ButtonLink } from '#src/ui/controls/button.tsx';
import { List, ListItem, Panel, Section } from '#src/ui/layout/panel.tsx';
import { State } from '#src/ui/layout/states.tsx';
import { Badge } from '#src/ui/text/badge.tsx';
import { countOf, formatNumber } from '#src/ui/text/format.ts';
import { Time } from '#src/ui/text/time.tsx';
import { Machines } from '../marks.tsx';

export function SharedHosts({ hosts, of }: { hosts: SharedHost[]; of: number }): ReactNode {
  return (
    <Panel
      flush
      title="Rare hosts they share"
      description="New here, reached within a day of the match, and named in no report"
    >
      {hosts.length === 0 ? (
        <p className="px-4 py-3 text-muted">None in the stored events.</p>
      ) : (
        <List>
          {hosts.map(({ host, machines, otherMachines, firstSeen }) => (
            <ListItem
              key={host}
              aside={
                <span className="flex flex-wrap items-center gap-x-4">
                  <span title={machines.join(', ')}>
                    {formatNumber(machines.length)} of {countOf(of, 'machine')}
                  </span>
                  {otherMachines.length > 0 ? (
                    <span className="flex items-center gap-1.5">
                      also{' '}
                      <Machines
                        count={otherMachines.length}
                        machines={otherMachines.map((address) => ({
                          address,
                          name: null,
                          firstSeen,
                        }))}
                      />
                    </span>
                  ) : (
                    <span>no others</span>
                  )}
                  <span>
                    since <Time value={firstSeen} precision="day" />
                  </span>
                </span>
              }
            >
              <ValueLink value={host} />
            </ListItem>
          ))}
        </List>
      )}
    </Panel>
  );
}

function MachineStory({
  machine,
  isFirst,
}: {
  machine: StoryMachine;
  isFirst: boolean;
}): ReactNode {
  const { address, firstSeen, events, omitted } = machine;
  const shifted = (by: number): string => toIsoTime(Date.parse(firstSeen) + by);
  const range = { start: shifted(-STORY_WINDOW_MS), end: shifted(STORY_WINDOW_MS) };
  return (
    <section aria-label={`Around the first contact of ${address}`} className="rounded-lg border">
      <div className="flex min-h-11 flex-wrap items-center gap-x-3 border-b px-4 py-2">
        <h3 className="min-w-0 font-semibold">
          <MachineLink address={address} at={firstSeen} />
        </h3>
        {isFirst && <Badge>First</Badge>}
        <span className="mr-auto text-muted">
          <Time value={firstSeen} precision="second" />
        </span>
        <ButtonLink variant="ghost" size="small" to={pages.machine(address, range)}>
          {omitted > 0 ? `${formatNumber(omitted)} more in its timeline` : 'Open its timeline'}
        </ButtonLink>
      </div>
      {events.length === 0 ? (
        <p className="px-4 py-3 text-muted">
          No events are stored for that time. Import the logs again to add them.
        </p>
      ) : (
        <List>
          {events.map((event, index) => (
            <EventRow key={index} event={event} verdict={event.isMatch ? undefined : event.verdict}>
              {event.repeats > 1 && (
                <span className="text-xs leading-6 text-muted">×{formatNumber(event.repeats)}</span>
              )}
              {event.isMatch && (
                <span className="flex h-6 items-center">
                  <Badge tone="danger" icon={Radar}>
                    Match
                  </Badge>
                </span>
              )}
            </EventRow>
          ))}
        </List>
      )}
    </section>
  );
}

export function MachineStories({ match }: { match: MatchStory }): ReactNode {
  const { story, namedMachines, machineCount } = match;
  if (story.length === 0) {
    return (
      <State kind="not-checked" title="No machine is recorded">
        Contacts are switched off for the sensor that saw it, or they have been deleted.
      </State>
    );
  }
  const later = namedMachines
    .toSorted((a, b) => a.firstSeen.localeCompare(b.firstSeen))
    .slice(story.length);
  return (
    <Section
      title="What each machine did"
      description="From five minutes before its first contact to five minutes after, in UTC. The earliest machine comes first."
    >
      {story.map((machine, index) => (
        <MachineStory
          key={machine.address + machine.firstSeen}
          machine={machine}
          isFirst={index === 0 && machineCount > 1}
        />
      ))}
      {later.length > 0 && (
        <Panel title={`${countOf(later.length, 'machine')} came later`}>
          <Machines machines={later} count={later.length} limit={100} />
        </Panel>
      )}
    </Section>
  );
}
