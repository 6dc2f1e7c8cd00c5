import type { Output } from '#contract/routes.ts';
import type { AnnouncedRange } from '#contract/routes/lookup/networks.ts';
import { MOST_SHARERS } from '#contract/terms/pivots.ts';
import { RESOLUTIONS } from '#server/modules/lookup/passive-dns.ts';
import { blocksOf } from '#server/modules/networks/blocks.ts';
import { rangesOfAs } from '#server/modules/networks/ranges.ts';
import { pageInMemory } from '#server/platform/http/paging.ts';
import type { Call, Parsed } from '#server/platform/module.ts';
import { keyText } from '#server/records/keys.ts';
import { openView } from '#server/store/sources/view.ts';

type Route = 'GET /api/v1/networks';

/** A page of the ranges that an AS announces, with how many names resolve into each. */
export async function pageOfAnnouncedRanges({
  services,
  caller,
  input,
}: Call<Parsed<Route>>): Promise<Output<Route>> {
  const { sightings, sources } = await openView(services, caller.tenantId);
  const asn = Number(input.query.text.slice('AS'.length));
  const ranges = await rangesOfAs(services.reference, sources, asn);
  // Keys are hexadecimal, which the collator would misread, so they sort by their place.
  const placed = ranges.map((range, first) => ({ range, first, country: range.country }));
  const { total, results } = pageInMemory(placed, input, ({ range }) => [
    keyText(range.first),
    range.country,
  ]);

  const shown: AnnouncedRange[] = [];
  for (const { range, country } of results) {
    const keys = { from: range.first, to: range.last };
    const resolving = { ...RESOLUTIONS, sources, side: 'value', keys } as const;
    const names = (await sightings.distinct(resolving, 'subject', MOST_SHARERS + 1)).length;
    shown.push({
      first: keyText(range.first),
      last: keyText(range.last),
      blocks: blocksOf(keys).map(({ cidr }) => cidr),
      country,
      names: Math.min(names, MOST_SHARERS),
      capped: names > MOST_SHARERS,
    });
  }
  return { total, results: shown, name: ranges[0]?.name ?? null };
}
