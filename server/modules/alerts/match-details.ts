import type { Selectable } from 'kysely';
import { pages } from '#contract/pages.ts';
import type { Alert } from '#contract/routes/casework/alerts.ts';
import type { MatchMachine } from '#contract/routes/intel/intel-fields.ts';
import { describeMachine } from '#contract/terms/events.ts';
import { MOST_MACHINES_NAMED } from '#contract/terms/intel.ts';
import { addressesOf, machinesOf, type Raises } from '#server/modules/intel/matches/machines.ts';
import { isListed } from '#server/modules/intel/matches/matches.ts';
import type { WorkspaceTables } from '#server/platform/db/tables.ts';
import type { Services } from '#server/platform/services.ts';

/** Stands in a stored title for the machine's address. */
export const ONE_MACHINE = 'A machine';
const STORED_MACHINES = new RegExp(`^(?:${ONE_MACHINE}|([\\d,]+)(?: more)? machines)`);

/** Puts the first of the machines into a stored title. It outlives their contacts. */
function withMachines(title: string, reported: readonly MatchMachine[]): string {
  const [first, second] = reported.map(describeMachine);
  if (!first) return STORED_MACHINES.test(title) ? `${title} (details no longer kept)` : title;
  return title.replace(STORED_MACHINES, (_, count: string = '1') => {
    const others = Number(count.replaceAll(',', '')) - 1;
    if (others === 0) return first;
    if (others === 1) return `${first} and ${second ?? 'another machine'}`;
    return `${first} and ${others.toLocaleString('en')} other machines`;
  });
}

/**
 * The parts of a match's alert that are read from the match each time. An alert stores no address
 * of ours, so neither it nor a delivery of it can outlast the retention of contacts.
 */
export async function detailsOfMatch(
  services: Services,
  { matchId, matchRaise, subject, title, link }: Selectable<WorkspaceTables['alerts']>,
): Promise<Partial<Alert>> {
  if (matchId === null || matchRaise === null) return {};
  const db = services.workspace;
  const now: Raises = [matchRaise, matchRaise];
  const after = await addressesOf(db, matchId, [0, matchRaise]);
  const added = await addressesOf(db, matchId, now);
  // An address that has passed to another device is new again.
  const isNew = new Set(added);
  const before = after.filter((address) => !isNew.has(address));

  const named = (addresses: string[], raised: Raises) =>
    machinesOf(db, [matchId], { among: addresses.slice(0, MOST_MACHINES_NAMED), raised });
  const reported = await named(added, now);
  const namedMachines = [...(await named(before, [0, matchRaise - 1])), ...reported];
  return {
    before,
    after,
    namedMachines,
    title: withMachines(title, reported),
    link: (await isListed(db, matchId)) ? link : pages.lookup(subject),
  };
}
