import type { Kind } from '#server/records/fact.ts';
import type { Key } from '#server/records/keys.ts';
import type { ChangeSet, DatedFact } from './model.ts';
import type { SightingsDb } from './schema.ts';

// The change log tells the followers what each write brought. Its table is named `news`.
// An entry holds many facts, packed: a row for each would double an import's writes.

const PARTS_PER_FACT = 6;
const [SUBJECT, VALUE] = [1, 3];

function packFact({ kind, subject, attribute, value, firstSeen, lastSeen }: DatedFact): string {
  return `${kind}\0${subject}\0${attribute}\0${value}\0${firstSeen}\0${lastSeen}\0`;
}

function unpackFacts(packed: Uint8Array): DatedFact[] {
  const parts = Buffer.from(packed).toString().split('\0');
  const facts: DatedFact[] = [];
  for (let at = 0; at + PARTS_PER_FACT < parts.length; at += PARTS_PER_FACT) {
    facts.push({
      kind: parts[at] as Kind,
      subject: parts[at + SUBJECT] as Key,
      attribute: parts[at + 2] ?? '',
      value: parts[at + VALUE] as Key,
      firstSeen: Number(parts[at + 4]),
      lastSeen: Number(parts[at + 5]),
    });
  }
  return facts;
}

/** A host has a document for each port, and every follower parses this list. */
function distinctKeys(documents: ChangeSet['documents']): ChangeSet['documents'] {
  const byKey = new Map(documents.map(({ kind, key }) => [`${kind}\0${key}`, { kind, key }]));
  return [...byKey.values()];
}

function visitNames(
  packed: Uint8Array,
  newFacts: number,
  visit: Parameters<ChangeSet['eachName']>[0],
): void {
  const text = Buffer.from(packed.buffer, packed.byteOffset, packed.length).toString();
  for (let start = 0, part = 0; start < text.length; part++) {
    const end = text.indexOf('\0', start);
    if (end < 0) return;
    const place = part % PARTS_PER_FACT;
    if ((place === SUBJECT || place === VALUE) && text[start] === 'n') {
      visit(text.slice(start, end) as Key, part < newFacts * PARTS_PER_FACT);
    }
    start = end + 1;
  }
}

type Rest = Pick<ChangeSet, 'documents' | 'references' | 'revised'> & {
  events?: ChangeSet['events'];
  /** How many facts are new. Those that were seen again are packed after them. */
  newFacts?: number;
};

/** Call it inside a write. */
export async function logChanges(
  db: SightingsDb,
  changes: Partial<Omit<ChangeSet, 'id' | 'eachName'>> & { source: number },
): Promise<void> {
  const {
    source,
    facts = [],
    seenAgain = [],
    documents = [],
    events = null,
    references = [],
    revised = false,
  } = changes;
  const all = [...facts, ...seenAgain];
  if (all.length + documents.length + references.length === 0 && !events && !revised) return;
  const rest: Rest = {
    documents: distinctKeys(documents),
    events,
    references,
    revised,
    newFacts: facts.length,
  };
  const { lastNews: id } = await db
    .updateTable('writer')
    .set((writer) => ({ lastNews: writer('lastNews', '+', 1) }))
    .returning('lastNews')
    .executeTakeFirstOrThrow();
  await db
    .insertInto('news')
    .values({
      id,
      source,
      facts: Buffer.from(all.map(packFact).join('')),
      rest: JSON.stringify(rest),
    })
    .execute();
}

/** The id of the newest entry, even if that has since been deleted. */
export async function lastChangeId(db: SightingsDb): Promise<number> {
  const writer = await db.selectFrom('writer').select('lastNews').executeTakeFirstOrThrow();
  return writer.lastNews;
}

/** The first entry after a cursor, or null if there is none yet. */
export async function nextChanges(db: SightingsDb, cursor: number): Promise<ChangeSet | null> {
  const row = await db
    .selectFrom('news')
    .selectAll()
    .where('id', '>', cursor)
    .orderBy('id')
    .limit(1)
    .executeTakeFirst();
  if (!row) return null;

  const { newFacts = Infinity, events = null, ...rest } = JSON.parse(row.rest) as Rest;
  // Most followers pass over most entries, and should not pay for unpacking them.
  let unpacked: Pick<ChangeSet, 'facts' | 'seenAgain'> | undefined;
  const unpack = (): Pick<ChangeSet, 'facts' | 'seenAgain'> => {
    const all = unpackFacts(row.facts);
    return { facts: all.slice(0, newFacts), seenAgain: all.slice(newFacts) };
  };
  return {
    ...rest,
    id: row.id,
    source: row.source,
    events,
    eachName: (visit) => visitNames(row.facts, newFacts, visit),
    get facts() {
      return (unpacked ??= unpack()).facts;
    },
    get seenAgain() {
      return (unpacked ??= unpack()).seenAgain;
    },
  };
}
