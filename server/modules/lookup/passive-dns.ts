import { readValue, type Value } from '#contract/values/values.ts';
import { invalid } from '#server/platform/errors.ts';
import { hostKey, type Key, within } from '#server/records/keys.ts';
import type {
  Activity,
  Filters,
  Listing,
  RecordPage,
  SeenRecord,
  Selection,
  Side,
} from '#server/store/sightings/model.ts';
import { activityOfRows } from '#server/store/sightings/questions.ts';
import { factId, listRows } from '#server/store/sightings/records.ts';
import type { SightingsStore } from '#server/store/sightings/store.ts';
import type { VisibleSources } from '#server/store/sources/sources.ts';
import { followCnames, type FollowedRow } from './cnames.ts';

const ADDRESS_TYPES = ['A', 'AAAA'];

export interface DnsQuestion {
  query: Value;
  recordType?: string[];
  group?: 'resolutions' | 'other';
}

/** A URL or an e-mail address stands for its host. */
export function hostOf(value: Value): Value {
  return ('host' in value && readValue(value.host)) || value;
}

function keysOf(value: Value): Selection['keys'] {
  if (value.type === 'cidr') return within(value);
  const key = hostKey(value.text);
  if (!key) throw invalid(`${value.text} is not a name or an address.`, 'query');
  return [key];
}

/** The DNS records of one name, address or block, for one reader. */
export class DnsLookup {
  readonly value: Value;
  readonly side: Side;
  private readonly everyType: Selection;
  private readonly selection: Selection;

  constructor(
    private readonly store: SightingsStore,
    sources: VisibleSources,
    { query, recordType, group }: DnsQuestion,
  ) {
    this.value = hostOf(query);
    this.side = this.value.type === 'domain' ? 'subject' : 'value';
    this.everyType = {
      sources: sources.ids,
      kinds: ['dns'],
      side: this.side,
      keys: keysOf(this.value),
    };

    const inGroup = (type: string): boolean =>
      !group || ADDRESS_TYPES.includes(type) === (group === 'resolutions');
    const named = recordType?.length ? recordType.filter(inGroup) : undefined;
    this.selection = {
      ...this.everyType,
      attributes: named ?? (group === 'resolutions' ? ADDRESS_TYPES : undefined),
      exceptAttributes: group === 'other' ? ADDRESS_TYPES : undefined,
    };
  }

  async list(listing: Listing): Promise<RecordPage & { viaOf(record: SeenRecord): Key | null }> {
    const rows = await this.followedRows();
    if (!rows) return { ...(await this.store.list(this.selection, listing)), viaOf: () => null };

    // Direct rows come first, so a record that any source holds directly has no `via`.
    const vias = new Map(rows.toReversed().map((row) => [factId(row), row.via]));
    return {
      ...listRows(rows, this.selection, listing),
      viaOf: (record) => vias.get(factId(record)) ?? null,
    };
  }

  async activity(filters: Filters): Promise<Activity> {
    const rows = await this.followedRows();
    return rows
      ? activityOfRows(rows, this.selection, filters)
      : this.store.activity(this.selection, filters);
  }

  /** Null for a value with so many rows that only its own records are listed. */
  private async followedRows(): Promise<FollowedRow[] | null> {
    const { sources, attributes, exceptAttributes } = this.selection;
    const direct = await this.store.fewRows(this.everyType);
    if (!direct) return null;
    const rows = (await followCnames(this.store, sources, this.side, direct)) ?? direct;
    return rows.filter(
      ({ attribute }) =>
        (attributes?.includes(attribute) ?? true) && !exceptAttributes?.includes(attribute),
    );
  }
}
