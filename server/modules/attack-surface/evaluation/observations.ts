import { groupBy } from '#server/lib/group-by.ts';
import type { Seen } from '#server/modules/attack-surface/insights/evidence.ts';
import type { Fact, Kind } from '#server/records/fact.ts';
import type { Key } from '#server/records/keys.ts';
import type { SightingsStore } from '#server/store/sightings/store.ts';
import type { Source } from '#server/store/sources/sources.ts';

export type SeenFact = Seen & Fact;
export type SeenDocument<Body> = { key: Key; seen: Seen; body: Body };

/** What is stored under each key. A key with nothing gives an empty list. */
export type ByKey<Item> = (key: Key) => Item[];

export function byKey<Item>(items: Item[], keyOf: (item: Item) => Key): ByKey<Item> {
  const groups = groupBy(items, keyOf);
  return (key) => groups.get(key) ?? [];
}

/** One tenant's view of the store, read for many assets at a time. */
export class Observations {
  readonly sources: number[];
  private readonly sourceById: Map<number, Source>;

  constructor(
    readonly sightings: SightingsStore,
    sources: readonly Source[],
  ) {
    this.sources = sources.map(({ id }) => id);
    this.sourceById = new Map(sources.map((source) => [source.id, source]));
  }

  seen(stored: { source: number; firstSeen: number; lastSeen: number }): Seen {
    const { name = '', vantage } = this.sourceById.get(stored.source) ?? {};
    const { firstSeen, lastSeen } = stored;
    return { firstSeen, lastSeen, endedAt: null, source: name, outside: vantage === 'outside' };
  }

  /** Each fact once for each source that saw it. */
  async facts(kind: Kind, keys: readonly Key[]): Promise<ByKey<SeenFact>> {
    const merged = new Map<string, SeenFact>();
    const selection = { sources: this.sources, kinds: [kind], side: 'subject' as const, keys };
    for await (const rows of keys.length > 0 ? this.sightings.scan(selection) : []) {
      for (const row of rows) {
        const { subject, attribute, value, source } = row;
        const id = `${subject} ${attribute} ${source} ${value}`;
        const fact =
          merged.get(id) ?? Object.assign(this.seen(row), { kind, subject, attribute, value });
        fact.firstSeen = Math.min(fact.firstSeen, row.firstSeen);
        fact.lastSeen = Math.max(fact.lastSeen, row.lastSeen);
        if (kind === 'component') (fact.times ??= []).push(row.firstSeen, row.lastSeen);
        merged.set(id, fact);
      }
    }
    return byKey([...merged.values()], ({ subject }) => subject);
  }

  async documents<Body>(kind: string, keys: readonly Key[]): Promise<ByKey<SeenDocument<Body>>> {
    const stored = await this.sightings.documents<Body>({ kind, keys, sources: this.sources });
    const documents = stored.map((each) => ({
      key: each.key,
      seen: this.seen(each),
      body: each.body,
    }));
    return byKey(documents, ({ key }) => key);
  }
}
