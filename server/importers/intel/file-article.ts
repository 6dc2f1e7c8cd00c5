import type { FileContent } from '#server/importers/importer.ts';
import type { IndicatorRecord } from '#server/records/intel.ts';
import type { Sink } from '#server/records/sink.ts';
import type { Description } from './describe/describe-file.ts';
import { stemOf } from './describe/from-path.ts';

export type Listed = Omit<IndicatorRecord, 'article'>;

interface ArticleFiller {
  /** The article is sent with its first indicator. */
  add(indicator: Listed): void;
  /** For a file that was read to its end, which may be a new edition of an earlier list. */
  finish(file: FileContent): void;
}

export function articleFiller(
  sink: Sink,
  { article: record, profiles }: Description,
): ArticleFiller {
  const article = { guid: record.guid, version: record.version };
  let isSent = false;
  return {
    add(indicator) {
      if (!isSent) {
        for (const profile of profiles) sink.reference('profile', profile);
        sink.reference('article', record);
      }
      isSent = true;
      // Spreading, here and in the readers, would take a third of a large import's time.
      sink.reference('indicator', Object.assign(indicator, { article }));
    },

    finish({ follows, endsEarly }) {
      if (!isSent || !record.file || !follows || endsEarly()) return;
      const stem = stemOf(record.file.name);
      sink.reference('edition', { guid: record.guid, stem, of: follows.article ?? null });
    },
  };
}
