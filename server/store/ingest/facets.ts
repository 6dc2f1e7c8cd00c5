import type { ObservedEvent } from '#server/records/event.ts';
import type { Fact } from '#server/records/fact.ts';

/**
 * The parts that can be taken from a line, each a bit. The ledger stores these numbers, so never
 * change one. When importers learn to read more from a line, give the new part the next bit:
 * importing an old file again then takes only that part.
 */
export const FACET = { records: 1, contacts: 2, events: 4 } as const;

/** A set of facets, as a bit mask. */
export type Facets = number;

export function facetOf({ kind }: Fact): Facets {
  if (kind === 'lease') return FACET.events;
  return kind === 'contact' ? FACET.contacts : FACET.records;
}

/**
 * The contacts facet holds one contact of an event: the host that was asked for, or a connection's
 * other end. Any other, such as a web server's address, came with the events facet.
 */
export function facetOfContact(event: ObservedEvent, { value }: Fact): Facets {
  const { way, inbound, hostHeader, name } = event;
  const isConnection = way === 'in' || way === 'out' || way === 'alert';
  const isAskedFor = way !== 'file' && !inbound && value === (hostHeader ?? name);
  return isConnection || isAskedFor ? FACET.contacts : FACET.events;
}

export function wantedFacets({ contacts }: { contacts: boolean }): Facets {
  return FACET.records | (contacts ? FACET.contacts | FACET.events : 0);
}
