// The ledger keeps one number for each line: the facets that the source holds of it, above them
// those that were undone, two flags, and the facets that the journal has a copy of.

export const UNDONE_SHIFT = 12;
export const HELD_FACETS = (1 << UNDONE_SHIFT) - 1;
/** A listed import took something from it, which an undo can take out again. */
export const IS_UNDOABLE = 1 << 24;
/** Nothing was taken here, since another segment holds the line. */
export const IS_REPEAT = 1 << 25;
export const COPIED_SHIFT = 26;

/** Neighbouring lines mostly have the same facets, so only each change is stored. */
type Run = [firstLine: number, facets: number];

export function packTaken(taken: Uint32Array): string {
  const runs: Run[] = [];
  taken.forEach((facets, line) => {
    if (facets !== taken[line - 1]) runs.push([line, facets]);
  });
  return JSON.stringify(runs);
}

export function unpackTaken(packed: string, lines: number): Uint32Array {
  const taken = new Uint32Array(lines);
  const runs = JSON.parse(packed) as Run[];
  runs.forEach(([firstLine, facets], run) => taken.fill(facets, firstLine, runs[run + 1]?.[0]));
  return taken;
}
