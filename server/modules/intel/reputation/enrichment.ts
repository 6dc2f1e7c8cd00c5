import type { MalwareItem, OsintItem } from '#contract/routes/intel/reputation.ts';
import { toPlainTime } from '#contract/time.ts';
import { groupBy } from '#server/lib/group-by.ts';
import { articleUrl } from '#server/modules/intel/articles/article-wire.ts';
import type { Mention } from '#server/modules/intel/indicators/mentions.ts';
import {
  dateOf,
  readStatements,
  type Statement,
} from '#server/modules/intel/indicators/statements.ts';
import { isCurrent, type IntelView, visibleIndicators } from '#server/modules/intel/intel-view.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import type { Dossier } from './dossier.ts';

/** Past this size an article is a heap, in which two values have nothing to do with each other. */
const LARGEST_REPORT = 500;

const isHash = ({ type }: Statement): boolean => type.startsWith('hash_');

/** What else the reports say that name these values, by article. Feeds are no reports. */
export async function reportContents(
  intel: IntelView,
  dossiers: Dossier[],
): Promise<Map<number, Statement[]>> {
  const articles = dossiers.flatMap(({ mentions }) => mentions.map(({ article }) => article));
  const ids = [...new Set(articles.filter(({ kind }) => kind !== 'feed').map(({ id }) => id))];
  const small = intel.db
    .selectFrom('indicatorCounts')
    .select('article')
    .where(oneOf('article', ids))
    .groupBy('article')
    .having((group) => group.fn.sum('count'), '<=', LARGEST_REPORT);
  const query = visibleIndicators(intel).where('article', 'in', small).where(isCurrent());
  return groupBy(await readStatements(intel, query), ({ article }) => article.id);
}

/** Whether some URLs on the value, or the other contents of a report that names it, were left out. */
export function isCutShort(
  { mentions, partial }: Dossier,
  reports: Map<number, Statement[]>,
): boolean {
  const inReports = mentions.filter(
    ({ article, status }) => article.kind !== 'feed' && status === 'current',
  );
  return partial || inReports.some(({ article }) => !reports.has(article.id));
}

function origin(intel: IntelView, { article, link, source }: Statement) {
  return {
    source: article.kind === 'feed' ? article.title : (article.publisher ?? source),
    sourceUrl: link ?? article.link ?? articleUrl(intel, article.guid),
  };
}

export function osintOf(
  intel: IntelView,
  { mentions }: Dossier,
  reports: Map<number, Statement[]>,
): OsintItem[] {
  const counted = mentions.filter(
    ({ osint, status, how, checkable }) =>
      osint && status === 'current' && (how !== 'url' || checkable),
  );
  return [...groupBy(counted, ({ article }) => article.id)].map(([id, found]) => {
    const [closest] = found;
    const others = reports.get(id)?.filter(({ osint }) => osint) ?? [];
    return {
      ...origin(intel, closest),
      derived: closest.how !== 'exact' && closest.how !== 'url',
      inReport: [...new Set([...found, ...others].map(({ value }) => value))],
      tags: [...new Set([...closest.article.tags, ...found.flatMap(({ tags }) => tags)])],
    };
  });
}

export function malwareOf(
  intel: IntelView,
  { mentions }: Dossier,
  reports: Map<number, Statement[]>,
): MalwareItem[] {
  const item = (statement: Statement, sample: string, relation: MalwareItem['relation']) => {
    const collected = dateOf(statement) ?? statement.article.importedAt;
    const collectionDate = toPlainTime(collected);
    const { note, article, tlp } = statement;
    return { ...origin(intel, statement), collectionDate, sample, relation, note, article, tlp };
  };
  const samplesOf = (mention: Mention): MalwareItem[] => {
    if (isHash(mention)) return [item(mention, mention.value, 'itself')];
    const beside = mention.how === 'exact' ? (reports.get(mention.article.id) ?? []) : [];
    return [
      ...mention.samples.map((sample) => item(mention, sample, 'served')),
      ...beside.filter(isHash).map((hash) => item(hash, hash.value, 'same report')),
    ];
  };
  const items = mentions.filter(({ status }) => status === 'current').flatMap(samplesOf);
  const distinct = groupBy(items, ({ sample, article }) => `${sample} ${article.guid}`);
  return [...distinct.values()].map(([first]) => first);
}
