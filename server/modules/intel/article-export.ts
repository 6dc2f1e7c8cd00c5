import { toCsv } from '#contract/csv.ts';
import { type ARTICLE_FORMATS, strictestTlp, type Tlp } from '#contract/intel.ts';
import type { Output } from '#contract/routes.ts';
import { AppError } from '#server/errors.ts';
import { isoOrNull } from '#server/http/wire.ts';
import type { StoredArticle } from './articles.ts';
import { heldByArticle, indicatorsIn } from './indicator-lists.ts';
import { isCurrent, type Scope } from './scope.ts';
import { readStatements, type Statement } from './statements.ts';
import { findWarnings, isBenign } from './warnings.ts';

type Download = Output<'GET /api/v1/articles/:guid/export'>;

/** An export is put together in memory. */
const MOST_INDICATORS = 100_000;

const marking = (tlp: Tlp | null): string => (tlp ? `TLP:${tlp.toUpperCase()}` : '');

function csvOf(statements: Statement[]): string {
  const header = [
    'type',
    'value',
    'source',
    'note',
    'tags',
    'first seen',
    'last seen',
    'valid until',
    'TLP',
  ];
  const rows = statements.map((each) => [
    each.type,
    each.value,
    each.article.publisher ?? each.source,
    each.note,
    each.tags,
    ...[each.firstSeen, each.lastSeen, each.validUntil].map(isoOrNull),
    marking(each.tlp),
  ]);
  return toCsv(header, rows);
}

/** Names and addresses that are safe to block: none that a list of benign infrastructure holds. */
async function blocklistOf(
  scope: Scope,
  statements: Statement[],
  tlp: Tlp | null,
): Promise<string> {
  const hosts = statements.filter(({ type, checkable }) => checkable && type !== 'url');
  const values = hosts.map(({ value }) => value);
  const warnings = await findWarnings(scope, values);
  const safe = values.filter((value) => !warnings.get(value)?.some(isBenign));
  const leftOut = values.length - safe.length;
  const notes = [marking(tlp), leftOut > 0 ? `${leftOut} left out as known infrastructure` : ''];
  return [...notes.filter(Boolean).map((note) => `# ${note}`), ...safe, ''].join('\n');
}

/** Revoked and expired indicators are left out, and the file carries the strictest marking. */
export async function exportArticle(
  scope: Scope,
  article: StoredArticle,
  format: (typeof ARTICLE_FORMATS)[number],
): Promise<Download> {
  const current = indicatorsIn(scope, heldByArticle(article.id)).where(isCurrent());
  const statements = await readStatements(
    scope,
    current.orderBy('indicators.id').limit(MOST_INDICATORS + 1),
  );
  if (statements.length > MOST_INDICATORS) {
    const limit = MOST_INDICATORS.toLocaleString('en');
    throw new AppError(
      'too_large',
      `An export holds ${limit} indicators at most. Page through /pt/v2/articles/indicators instead.`,
    );
  }
  const tlp = strictestTlp([article.tlp, ...new Set(statements.map((each) => each.tlp))]);
  const name = article.title.slice(0, 80);

  if (format === 'csv') {
    return { fileName: `${name}.csv`, type: 'text/csv', body: csvOf(statements) };
  }
  const body = await blocklistOf(scope, statements, tlp);
  return { fileName: `${name}.txt`, type: 'text/plain', body };
}
