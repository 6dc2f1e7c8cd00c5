// DNS records whose dates 0.1.0 lost. They are shown apart until their source reports them again.
import type { UndatedRecord } from '#contract/routes/lookup/dns.ts';
import { UNDATED_DNS } from '#server/records/dns-resolution.ts';
import type { Fact } from '#server/records/fact.ts';
import { type Key, type KeyRange, keyText } from '#server/records/keys.ts';
import { otherSide, type Selection, type Side } from '#server/store/sightings/model.ts';
import { factId } from '#server/store/sightings/records.ts';
import type { SightingsStore } from '#server/store/sightings/store.ts';
import type { VisibleSources } from '#server/store/sources/sources.ts';
import type { View } from '#server/store/sources/view.ts';

/** Those of these keys that such a record names. */
export async function keysWithUndated(view: View, keys: Selection['keys']): Promise<Set<Key>> {
  const stored = await view.sightings.documents({ kind: UNDATED_DNS, sources: view.sources, keys });
  return new Set(stored.map(({ key }) => key));
}

/** One query spans all the ranges: a network has thousands, and such records are rare. */
export async function hasUndatedWithin(view: View, ranges: readonly KeyRange[]): Promise<boolean> {
  const ends = ranges.flatMap(({ from, to }) => [from, to]).sort();
  const [first, last] = [ends[0], ends.at(-1)];
  if (!first || !last) return false;
  const keys = [...(await keysWithUndated(view, { from: first, to: last }))];
  return keys.some((key) => ranges.some(({ from, to }) => from <= key && key <= to));
}

/** Undefined if the selection has none, as it nearly always does. */
export async function undatedRecords(
  sightings: SightingsStore,
  visible: Pick<VisibleSources, 'namesOf'>,
  { sources, keys, side, attributes, exceptAttributes }: Selection & { side: Side },
): Promise<UndatedRecord[] | undefined> {
  if (!(await sightings.hasDocuments(UNDATED_DNS))) return undefined;
  const stored = (await sightings.documents<Fact>({ kind: UNDATED_DNS, sources, keys }))
    .filter(({ key, body }) => body[side] === key)
    .filter(({ body }) => attributes?.includes(body.attribute) ?? true)
    .filter(({ body }) => !exceptAttributes?.includes(body.attribute));
  if (stored.length === 0) return undefined;

  const dated = new Set<string>();
  const holders = [...new Set(stored.map(({ source }) => source))];
  for await (const rows of sightings.scan({ sources: holders, kinds: ['dns'], side, keys })) {
    for (const row of rows) dated.add(factId(row));
  }

  const records = stored
    .filter(({ body }) => !dated.has(factId(body)))
    .map(({ body, source }) => ({
      value: keyText(body[side]),
      resolve: keyText(body[otherSide(side)]),
      recordType: body.attribute,
      source: visible.namesOf([source]),
    }))
    .sort((a, b) => a.resolve.localeCompare(b.resolve));
  return records.length > 0 ? records : undefined;
}
