import type { Fact } from '#server/records/fact.ts';

/**
 * The parts that can be taken from a line, each a bit. The ledger stores these numbers, so never
 * change one. When importers learn to read more from a line, give the new part the next bit:
 * importing an old file again then takes only that part.
 */
export const FACET = { records: 1, contacts: 2 } as const;

/** A set of facets, as a bit mask. */
export type Facets = number;

export function facetOf({ kind }: Fact): Facets {
  return kind === 'contact' ? FACET.contacts : FACET.records;
}

export function wantedFacets({ contacts }: { contacts: boolean }): Facets {
  return FACET.records | (contacts ? FACET.contacts : 0);
}
