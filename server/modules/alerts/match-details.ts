import type { Selectable } from 'kysely';
import { pages } from '#contract/pages.ts';
import type { Alert } from '#contract/routes/casework/alerts.ts';
import { describeMachine } from '#contract/terms/events.ts';
import { MOST_MACHINES_NAMED } from '#contract/terms/intel.ts';
import { addressesOf, machinesOf } from '#server/modules/intel/matches/machines.ts';
import { isListed } from '#server/modules/intel/matches/matches.ts';
import type { WorkspaceTables } from '#server/platform/db/tables.ts';
import type { Services } from '#server/platform/services.ts';

/** Stands in a stored title for the machine's address. */
export const ONE_MACHINE = 'A machine';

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
  const before = await addressesOf(db, matchId, matchRaise - 1);
  const after = await addressesOf(db, matchId, matchRaise);
  const earlier = new Set(before);
  const added = after.filter((address) => !earlier.has(address));

  const named = [before, added].flatMap((addresses) => addresses.slice(0, MOST_MACHINES_NAMED));
  const namedMachines = await machinesOf(db, [matchId], { among: named, raised: [0, matchRaise] });
  const [reported] = title.includes(ONE_MACHINE)
    ? await machinesOf(db, [matchId], { raised: [matchRaise, matchRaise] })
    : [];
  const machine = reported ? describeMachine(reported) : ONE_MACHINE;
  return {
    before,
    after,
    namedMachines,
    title: title.replace(ONE_MACHINE, () => machine),
    link: (await isListed(db, matchId)) ? link : pages.lookup(subject),
  };
}
