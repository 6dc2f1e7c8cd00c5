import { pages } from '#contract/pages.ts';
import { toPlainTime } from '#contract/time.ts';
import { groupBy } from '#server/lib/group-by.ts';
import { stoppedReaders } from '#server/modules/lists/readers.ts';
import type { Review } from '#server/modules/lists/reviews.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { capped, type NewAlert } from './raise.ts';

function reviewAlert({ tenantId, guid, name, value, detail, at }: Review): NewAlert {
  return {
    tenantId,
    kind: 'list',
    change: 'list_review',
    subject: value,
    title: `Review ${value}: it is reported, but has long been in use here`,
    content: 'text',
    before: [],
    after: [detail, `It is held back from “${name}”. It may be harmless, or an old implant.`],
    sources: [],
    link: pages.list(guid, { tab: 'held', filter: value }),
    seenAt: at,
  };
}

export function reviewAlerts(reviews: Review[]): NewAlert[] {
  return [...groupBy(reviews, ({ guid }) => guid)].flatMap(([guid, ofList]) =>
    capped(ofList.map(reviewAlert), (more) => ({
      title: `${more} reported values have long been in use here`,
      subject: '',
      link: pages.list(guid, { tab: 'held' }),
    })),
  );
}

/** Each silence is one occasion, named by when it began. */
export async function stoppedReaderAlerts(db: WorkspaceDb): Promise<NewAlert[]> {
  return (await stoppedReaders(db)).map(({ id, tenantId, guid, name, address, ...reader }) => ({
    tenantId,
    kind: 'list',
    occasion: `list reader ${id} ${reader.lastAt}`,
    change: 'reader_stopped',
    subject: address,
    title: `${address} has stopped fetching the list “${name}”`,
    content: 'text',
    before: [`Last fetched as ${reader.format} at ${toPlainTime(reader.lastAt)} UTC`],
    after: ['What it blocks no longer follows the list'],
    sources: [],
    link: pages.list(guid, { tab: 'readers' }),
    seenAt: reader.lastAt,
  }));
}
