import type { ReactNode } from 'react';
import type { Article } from '#contract/routes/intel/articles.ts';
import { Time } from '#src/ui/text/time.tsx';

const MONTH = new Intl.DateTimeFormat('en', { month: 'long', year: 'numeric', timeZone: 'UTC' });

/** `2021-03-02`, or `2021-03` where only the month is known. */
export function publishedText({ publishedAt, datePrecision }: Article): string | undefined {
  return publishedAt?.slice(0, datePrecision === 'month' ? 7 : 10);
}

export function ArticleDate({ article, age }: { article: Article; age?: boolean }): ReactNode {
  const { publishedAt, datePrecision } = article;
  if (!publishedAt) return <span className="text-muted">Unknown</span>;
  if (datePrecision === 'day') return <Time value={publishedAt} precision="day" age={age} />;
  return (
    <time dateTime={publishedText(article)} className="whitespace-nowrap">
      {MONTH.format(new Date(publishedAt))}
    </time>
  );
}
