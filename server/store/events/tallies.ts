// Beside its columns, a block has the count of each machine's events by way. A machine's total and
// its activity by day then need no block to be unpacked.
import type { EventWay } from '#contract/terms/events.ts';
import type { Column } from './block-format.ts';
import { keyTest } from './filter.ts';
import type { EventBucket, EventSelection } from './model.ts';

interface Tallies {
  ways: EventWay[];
  machines: string[];
  /** For each machine, a count for each way. */
  counts: number[];
}

/** The rows must be sorted by machine. */
export function packTallies(machines: Column, ways: Column): string {
  const tallies: Tallies = { ways: ways.texts as EventWay[], machines: [], counts: [] };
  const { counts } = tallies;
  machines.cells.forEach((cell, row) => {
    if (cell !== machines.cells[row - 1]) {
      tallies.machines.push(machines.texts[cell - 1] ?? '');
      counts.push(...ways.texts.map(() => 0));
    }
    const place = counts.length - ways.texts.length + (ways.cells[row] ?? 1) - 1;
    counts[place] = (counts[place] ?? 0) + 1;
  });
  return JSON.stringify(tallies);
}

/** Returns what adds a block's selected events to some counts. Null if tallies cannot tell. */
export function tallyAdder(
  selection: EventSelection,
): ((packed: string, totals: EventBucket['counts']) => void) | null {
  const { hosts, anyOf, allOf, ways: wanted } = selection;
  if ((hosts ?? anyOf ?? allOf) || wanted?.includes('answer')) return null;
  const isSelected = selection.machines && keyTest(selection.machines);

  return (packed, totals) => {
    const { ways, machines, counts } = JSON.parse(packed) as Tallies;
    machines.forEach((machine, index) => {
      if (isSelected && !isSelected(machine)) return;
      ways.forEach((way, place) => {
        const count = counts[index * ways.length + place];
        if (count && (wanted?.includes(way) ?? true)) totals[way] = (totals[way] ?? 0) + count;
      });
    });
  };
}
