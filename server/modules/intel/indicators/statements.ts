import {
  type ContextReason,
  type DatePrecision,
  type IndicatorStatus,
  type IndicatorType,
  strictestTlp,
  type Tlp,
  type ValueRole,
} from '#contract/terms/intel.ts';
import { latest } from '#contract/time.ts';
import type { visibleIndicators } from '#server/modules/intel/intel-view.ts';
import {
  decidedRole,
  isOsint,
  type IntelView,
  sourceName,
} from '#server/modules/intel/intel-view.ts';
import { LAST_LISTED } from '#server/modules/intel/standing/listings.ts';
import { parseList } from '#server/modules/intel/tables.ts';
import type { ArticleRecord } from '#server/records/intel.ts';
import { type ArticleDate, dateOfCopy } from './copy-dates.ts';

/** What one article says of one indicator. */
export interface Statement {
  id: number;
  key: string;
  type: IndicatorType;
  value: string;
  checkable: boolean;
  role: ValueRole;
  /** Why it is context. */
  reason: ContextReason | null;
  heading: string | null;
  note: string;
  tags: string[];
  samples: string[];
  link: string | null;
  firstSeen: number | null;
  lastSeen: number | null;
  /** The last date on which it was reported or, unless `isDated`, when it was first imported. */
  reportedAt: number;
  isDated: boolean;
  validUntil: number | null;
  status: IndicatorStatus;
  /** Its own marking or its article's, whichever is stricter. */
  tlp: Tlp | null;
  osint: boolean;
  source: string;
  sourceId: number;
  article: {
    id: number;
    guid: string;
    kind: ArticleRecord['kind'];
    title: string;
    publisher: string | null;
    published: number | null;
    datePrecision: DatePrecision;
    /** Articles that share it are copies of one report. */
    report: string | null;
    importedAt: number;
    tags: string[];
    /** Where it was published. */
    link: string | null;
  };
}

export type IndicatorQuery = ReturnType<typeof visibleIndicators>;

function statusOf(tags: string[], validUntil: number | null): IndicatorStatus {
  if (tags.some((tag) => tag.toLowerCase() === 'benign')) return 'benign';
  return validUntil !== null && validUntil <= Date.now() ? 'expired' : 'current';
}

/** Runs a narrowed query of `visibleIndicators` or `visibleValues`. */
export async function readStatements(
  intel: IntelView,
  query: IndicatorQuery,
): Promise<Statement[]> {
  const rows = await query
    .selectAll('indicators')
    .select(['guid', 'kind', 'title', 'publisher', 'published', 'importedAt', 'source', 'links'])
    .select([
      'datePrecision',
      'report',
      'articles.tlp as articleTlp',
      'articles.tags as articleTags',
      'articles.revoked as articleRevoked',
      decidedRole(intel).as('decided'),
      LAST_LISTED.as('lastListed'),
    ])
    .execute();

  const copyDates = new Map<number, ArticleDate | undefined>();
  for (const { article: id, report, kind, published, firstSeen, lastSeen, lastListed } of rows) {
    const isUndated =
      kind === 'list' && (published ?? firstSeen ?? lastSeen ?? lastListed) === null;
    if (isUndated && !copyDates.has(id)) copyDates.set(id, await dateOfCopy(intel, { id, report }));
  }

  const articles = new Map<number, Statement['article']>();
  return rows.map((row) => {
    const { id, key, type, value, note, link, firstSeen, lastSeen, validUntil } = row;
    const { guid, kind, title, publisher, importedAt } = row;
    const { published, datePrecision } = copyDates.get(row.article) ?? row;
    const article = articles.get(row.article) ?? {
      id: row.article,
      guid,
      kind,
      title,
      publisher,
      published,
      datePrecision,
      report: row.report,
      importedAt,
      tags: parseList(row.articleTags),
      link: parseList(row.links)[0] ?? null,
    };
    articles.set(row.article, article);
    const tlp = strictestTlp([row.tlp, row.articleTlp]);
    const tags = parseList(row.tags);
    const reason = row.decided === 'indicator' ? null : (row.context ?? (row.decided && 'analyst'));
    const status = reason ? 'context' : statusOf(tags, validUntil);
    // A list gathers values of any age, so its date stands only for those that have none.
    const ownDate = latest([firstSeen, lastSeen, row.lastListed]);
    const date = kind === 'list' ? (ownDate ?? published) : latest([ownDate, published]);
    return {
      id,
      key,
      type,
      value,
      role: reason ? 'context' : 'indicator',
      reason,
      heading: row.heading,
      note,
      link,
      firstSeen,
      lastSeen,
      reportedAt: date ?? importedAt,
      isDated: date !== null,
      validUntil,
      article,
      tlp,
      checkable: row.checkable === 1,
      tags,
      samples: parseList(row.samples),
      status: row.revoked || row.articleRevoked ? 'revoked' : status,
      osint: isOsint(intel, { source: row.source, kind, tlp }),
      source: sourceName(intel, row.source),
      sourceId: row.source,
    };
  });
}

/** When the publisher first knew of it. Null if neither it nor its article has a date. */
export function dateOf({ firstSeen, article }: Statement): number | null {
  return firstSeen ?? article.published;
}

export function articlesOf(statements: readonly Statement[]): { guid: string; title: string }[] {
  const byGuid = new Map(statements.map(({ article }) => [article.guid, article.title]));
  return [...byGuid].map(([guid, title]) => ({ guid, title }));
}
