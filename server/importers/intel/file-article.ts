import type { ArticleRecord, IndicatorRecord } from '#server/records/intel.ts';
import type { Sink } from '#server/records/sink.ts';

export type Listed = Omit<IndicatorRecord, 'article'>;

/** A file's name without its folder and endings. */
export function titleOfFile(name: string): string {
  const base = name.replace(/^.*[/\\]/, '').replace(/(?:\.[a-z][a-z0-9]{1,5})?(?:\.gz)?$/i, '');
  return base === '' || base === '-' ? 'Indicator list' : base;
}

/** Returns a function that adds indicators to an article, which is sent with the first of them. */
export function articleFiller(sink: Sink, record: ArticleRecord): (indicator: Listed) => void {
  const article = { guid: record.guid, version: record.version };
  let isSent = false;
  return (indicator) => {
    if (!isSent) sink.reference('article', record);
    isSent = true;
    // Spreading, here and in the readers, would take a third of a large import's time.
    sink.reference('indicator', Object.assign(indicator, { article }));
  };
}
