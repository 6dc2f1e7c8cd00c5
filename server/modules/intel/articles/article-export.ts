import type { Output } from '#contract/routes.ts';
import type { ExportFormat } from '#contract/terms/exports.ts';
import { readValue } from '#contract/values/values.ts';
import { exportValues } from '#server/exports/export-values.ts';
import type { ListedValue } from '#server/exports/value-list.ts';
import { heldByArticle, valuesIn } from '#server/modules/intel/indicators/indicator-lists.ts';
import { readStatements, type Statement } from '#server/modules/intel/indicators/statements.ts';
import {
  isCurrent,
  type IntelView,
  sourceName,
  visibleValues,
} from '#server/modules/intel/intel-view.ts';
import { loadVerdicts } from '#server/modules/intel/reputation/verdict.ts';
import { withDefences } from '#server/modules/intel/standing/exported.ts';
import { parseList } from '#server/modules/intel/tables.ts';
import { type Batched, loadInBatches, mapBatches } from '#server/platform/batches.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import { AppError } from '#server/platform/errors.ts';
import type { StoredArticle } from './articles.ts';

/** An export's values are in memory together, since their markings head the file. */
const MOST_INDICATORS = 100_000;

async function currentIndicators(
  intel: IntelView,
  article: StoredArticle,
): Promise<Batched<Statement>> {
  const current = valuesIn(intel, heldByArticle(article.id))
    .where(isCurrent())
    .orderBy('indicators.id');
  const found = await current
    .select('indicators.id')
    .limit(MOST_INDICATORS + 1)
    .execute();
  if (found.length <= MOST_INDICATORS) {
    return loadInBatches(
      found.map(({ id }) => id),
      (ids) =>
        readStatements(
          intel,
          visibleValues(intel).where(oneOf('indicators.id', ids)).orderBy('indicators.id'),
        ),
    );
  }
  const limit = MOST_INDICATORS.toLocaleString('en');
  throw new AppError(
    'too_large',
    `An export holds ${limit} indicators at most. Page through /pt/v2/articles/indicators instead.`,
  );
}

/** Revoked and expired indicators are left out, and every marking goes with the file. */
export async function exportArticle(
  intel: IntelView,
  article: StoredArticle,
  format: ExportFormat,
): Promise<Output<'GET /api/v1/articles/:guid/export'>> {
  const author = article.publisher ?? sourceName(intel, article.source);
  const createdAt = article.published ?? article.importedAt;

  const values = await mapBatches(await currentIndicators(intel, article), async (statements) => {
    const verdictOf = await loadVerdicts(
      intel,
      statements.flatMap(({ value }) => readValue(value) ?? []),
    );
    return statements.map(
      ({ value, type, tags, note, tlp, firstSeen, status, role }): ListedValue => ({
        text: value,
        type,
        role,
        tags,
        note,
        tlp,
        createdAt: firstSeen ?? createdAt,
        creator: author,
        classification: status === 'benign' ? 'non_malicious' : undefined,
        verdict: status === 'benign' ? 'non_malicious' : verdictOf(value).verdict,
      }),
    );
  });
  const cves = parseList(article.cves).map((text): ListedValue => ({
    text,
    type: 'cve',
    tags: [],
    note: '',
    createdAt,
  }));
  const head = {
    id: article.guid,
    title: article.title,
    description: article.summary,
    author,
    createdAt,
    modifiedAt: Math.max(article.version, createdAt),
    tags: parseList(article.tags),
    tlp: article.tlp,
  };
  return exportValues(format, await withDefences(intel, head, values, cves));
}
