import type { ContextReason } from '#contract/terms/intel.ts';
import type { FileContent } from '#server/importers/importer.ts';
import type { IndicatorRecord } from '#server/records/intel.ts';
import type { Sink } from '#server/records/sink.ts';
import type { Description } from './describe/describe-file.ts';
import { stemOf } from './describe/from-path.ts';
import { namesThreat, readFileName, readNote } from './roles/labels.ts';

export type Listed = Omit<IndicatorRecord, 'article'>;

interface ArticleFiller {
  /** The article is sent with the first indicator that the sink accepts. */
  add(indicator: Listed): void;
  /** For a file that was read to its end, which may be a new edition of an earlier list. */
  finish(file: FileContent): void;
}

/** A hash is no victim and no file name, and a heading such as "C2" is closer than the file's name. */
function isCoveredBy(reason: ContextReason, { type, heading, note }: Listed): boolean {
  if (namesThreat(heading ?? '') || readNote(note ?? '') === 'accused') return false;
  return reason === 'legitimate' || !type.startsWith('hash_');
}

export function articleFiller(
  sink: Sink,
  { article: record, profiles }: Description,
): ArticleFiller {
  const article = { guid: record.guid, version: record.version, isDownload: record.isDownload };
  const stem = stemOf(record.file?.name ?? '');
  const ofName = readFileName(stem);
  let isSent = false;
  return {
    add(indicator) {
      if (ofName && isCoveredBy(ofName, indicator)) indicator.context ??= ofName;
      // Spreading, here and in the readers, would take a third of a large import's time.
      sink.reference('indicator', Object.assign(indicator, { article }));

      if (isSent) return;
      for (const profile of profiles) sink.reference('profile', profile);
      sink.reference('article', record);
      isSent = true;
    },

    finish({ follows, endsEarly }) {
      if (!isSent || endsEarly()) return;
      if (record.isDownload) sink.reference('downloadEnd', article);
      if (!record.file || !follows) return;
      sink.reference('edition', { guid: record.guid, stem, of: follows.article ?? null });
    },
  };
}
