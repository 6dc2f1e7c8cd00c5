import type { ReactNode } from 'react';
import type { Article } from '#contract/routes/intel/articles.ts';
import { toMonthName } from '#contract/time.ts';
import { Time } from '#src/ui/text/time.tsx';

type Dated = Pick<Article, 'publishedAt' | 'datePrecision'>;

/** `2021-03-02`, or `2021-03` where only the month is known. */
export function publishedText({ publishedAt, datePrecision }: Dated): string | undefined {
  return publishedAt?.slice(0, datePrecision === 'month' ? 7 : 10);
}

export function ArticleDate({ article, age }: { article: Dated; age?: boolean }): ReactNode {
  const { publishedAt, datePrecision } = article;
  if (!publishedAt) return <span className="text-muted">Unknown</span>;
  if (datePrecision === 'day') return <Time value={publishedAt} precision="day" age={age} />;
  return (
    <time dateTime={publishedText(article)} className="whitespace-nowrap">
      {toMonthName(Date.parse(publishedAt))}
    </time>
  );
}
