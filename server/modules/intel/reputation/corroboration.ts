import { sql } from 'kysely';
import { groupBy } from '#server/lib/group-by.ts';
import {
  FEWEST_TO_TELL,
  sampleOf,
  SHARE_OF_COPY,
} from '#server/modules/intel/indicators/copy-dates.ts';
import type { Statement } from '#server/modules/intel/indicators/statements.ts';
import type { ReferenceDb } from '#server/platform/db/tables.ts';

type Article = Statement['article'];

const MOST_CONFIRMATIONS = 3;
const MOST_COMPARED = 50;
const SHARE_OF_EDITION = 0.5;

/** How many of an article's values were sampled, and how many of those the other holds too. */
async function overlap(db: ReferenceDb, article: number, other: number) {
  const { rows } = await sql<{ sampled: number; shared: number }>`
    select count(*) as sampled, total(exists (
      select 1 from indicators where key = sample.key and type = sample.type
        and iif(type in ('url', 'domain'), value, '') = sample.text and +article = ${other}
    )) as shared
    from ${sampleOf(article)} as sample`.execute(db);
  return rows[0] ?? { sampled: 0, shared: 0 };
}

/** One text holds the other. An absent one is like any. */
function areAlike(a: string | null, b: string | null): boolean {
  const [first = '', second = ''] = [a?.toLowerCase(), b?.toLowerCase()];
  return first.includes(second) || second.includes(first);
}

function haveOtherPublishers({ publisher: a }: Article, { publisher: b }: Article): boolean {
  // A text may give only its publisher's web site, which cannot be compared with a name.
  const isSite = (publisher: string | null): boolean => /^\S+\.\w+$/.test(publisher ?? '');
  return isSite(a) === isSite(b) && !areAlike(a, b);
}

/** Whether two articles are forms of one report, or editions of one list. */
async function areCopies(db: ReferenceDb, a: Article, b: Article): Promise<boolean> {
  if (a.report !== null && a.report === b.report) return true;
  if (haveOtherPublishers(a, b)) return false;
  const hasSameTitle = areAlike(a.title, b.title);
  const overlaps = [await overlap(db, a.id, b.id), await overlap(db, b.id, a.id)];

  const areTwoReports = a.kind === 'report' && b.kind === 'report' && a.title !== b.title;
  const areEqual = overlaps.every(({ sampled, shared }) => sampled === shared);
  if (areEqual && !areTwoReports) return true;
  return overlaps.some(({ sampled, shared }) => {
    if (sampled < FEWEST_TO_TELL) return false;
    return hasSameTitle ? shared / sampled > SHARE_OF_EDITION : shared / sampled >= SHARE_OF_COPY;
  });
}

/**
 * Returns a way to pick, from statements in order of weight, those after the first that come from
 * independent articles. It remembers the pairs of articles that it has compared.
 */
export function corroborator(db: ReferenceDb) {
  const compared = new Map<string, boolean>();

  async function indexOfCopy(article: Article, others: Article[]): Promise<number> {
    for (const [index, other] of others.entries()) {
      const pair = `${Math.min(article.id, other.id)} ${Math.max(article.id, other.id)}`;
      if (!compared.has(pair)) compared.set(pair, await areCopies(db, article, other));
      if (compared.get(pair)) return index;
    }
    return -1;
  }

  return async <Named extends Statement>(statements: Named[]): Promise<Named[]> => {
    const independent: Named[] = [];
    const reports: Article[] = [];
    const byArticle = groupBy(statements, ({ article }) => article.id);
    for (const [statement] of [...byArticle.values()].slice(0, MOST_COMPARED)) {
      if (independent.length > MOST_CONFIRMATIONS) break;
      const { article } = statement;
      const copy = await indexOfCopy(article, reports);
      if (copy < 0) {
        independent.push(statement);
        reports.push(article);
      } else if (!reports[copy]?.publisher) {
        // A form that names its publisher tells the report from other publishers' reports.
        reports[copy] = article;
      }
    }
    return independent.slice(1);
  };
}
