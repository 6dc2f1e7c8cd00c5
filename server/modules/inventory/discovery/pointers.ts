import { ownersDomain } from '#server/modules/inventory/identity.ts';
import type { Key } from '#server/records/keys.ts';
import { areaOf, type Survey, visitRows } from './survey.ts';

export const ANSWER_TYPES = ['A', 'AAAA', 'CNAME'];

/** An address that serves more owners' domains than this, beside ours, is shared hosting. */
export const MOST_STRANGERS = 2;

export interface Pointer {
  name: Key;
  firstSeen: number;
  lastSeen: number;
}

/** The names that point to one address or alias. */
export interface Pointers {
  own: Pointer[];
  /** A name for each of other owners' domains. The list stops once it proves shared hosting. */
  strangers: { domain: Key; name: Key }[];
}

export async function readPointers(
  survey: Survey,
  answers: Iterable<Key>,
): Promise<Map<Key, Pointers>> {
  const { territory } = survey;
  const found = new Map<Key, Pointers>();
  const rows = { side: 'value', kinds: ['dns'], attributes: ANSWER_TYPES } as const;

  await visitRows(
    survey,
    areaOf(answers),
    rows,
    ({ subject: name, value, firstSeen, lastSeen }) => {
      const pointers = found.get(value) ?? { own: [], strangers: [] };
      found.set(value, pointers);
      const { own, strangers } = pointers;
      const previous = own.at(-1);
      if (previous?.name === name) {
        previous.firstSeen = Math.min(previous.firstSeen, firstSeen);
        previous.lastSeen = Math.max(previous.lastSeen, lastSeen);
      } else if (territory.ownerOfName(name)) {
        own.push({ name, firstSeen, lastSeen });
      } else if (strangers.length <= MOST_STRANGERS && territory.isStranger(name)) {
        const domain = ownersDomain(name);
        if (domain && !strangers.some((known) => known.domain === domain)) {
          strangers.push({ domain, name });
        }
      }
    },
  );
  return found;
}
