import { randomUUID } from 'node:crypto';
import type { z } from 'zod';
import type { Output } from '#contract/routes.ts';
import type { articleDraft } from '#contract/routes/intel/articles.ts';
import { CONTEXT_LABELS, findTlp, strictestTlp } from '#contract/terms/intel.ts';
import { TEAM_SOURCE } from '#contract/terms/sources.ts';
import { usesDefanging } from '#server/importers/intel/defanging.ts';
import { cvesIn, readIndicator } from '#server/importers/intel/indicator-values.ts';
import { explainTooWide } from '#server/importers/intel/ranges.ts';
import { reportReader } from '#server/importers/intel/report-text.ts';
import { editAndAudit } from '#server/modules/intel/audited-edit.ts';
import { storeIndicators } from '#server/modules/intel/indicators/write-indicators.ts';
import type { IntelView } from '#server/modules/intel/intel-view.ts';
import { directoryOf } from '#server/modules/intel/profiles/directory.ts';
import { loadStandings } from '#server/modules/intel/standing/standing.ts';
import type { Caller } from '#server/platform/auth/caller.ts';
import { checkUnchanged, forbidden, invalid } from '#server/platform/errors.ts';
import { type ArticleRecord, subjectsAmong, weightOfRole } from '#server/records/intel.ts';
import { ensureSource } from '#server/store/sources/sources.ts';
import { getArticle, isEditable, type StoredArticle } from './articles.ts';
import { storeArticle } from './write-articles.ts';

type Draft = z.output<typeof articleDraft>;
type Extraction = Output<'POST /api/v1/articles/extract'>;

/** What a pasted report holds. Context and benign values are listed too, each with its doubt. */
export async function extractIndicators(intel: IntelView, text: string): Promise<Extraction> {
  const read = reportReader({ defangs: usesDefanging(text) });
  const values = text.split(/\r?\n/).flatMap((line) => read(line).values);
  const found = new Map<string, Extraction['results'][number]>();
  const weights = new Map<string, number>();
  for (const { type, value, note, context } of values) {
    const doubt = context ? CONTEXT_LABELS[context] : null;
    if (weightOfRole(context) <= (weights.get(value) ?? -1)) continue;
    weights.set(value, weightOfRole(context));
    found.set(value, { type, value, note, doubt });
  }

  const standingOf = await loadStandings(intel, [...found.values()]);
  const results = [...found.values()].map((each) => {
    const { defence, isConfirmed } = standingOf(each);
    return defence && !isConfirmed ? { ...each, doubt: defence.why } : each;
  });
  return { tlp: findTlp(text), results };
}

async function getOwnArticle(intel: IntelView, guid: string): Promise<StoredArticle> {
  const article = await getArticle(intel, guid);
  if (isEditable(intel, article)) return article;
  throw forbidden('Only an article that your team wrote can be changed.');
}

/**
 * The indicators that an article would have with a new text. Those that left the text go, earlier
 * choices stand, and those that were never in the text, as a script may send them, stay.
 */
export async function extractAfterEdit(
  intel: IntelView,
  guid: string,
  text: string,
): Promise<Extraction> {
  const article = await getOwnArticle(intel, guid);
  const [before, after] = [
    await extractIndicators(intel, article.summary),
    await extractIndicators(intel, text),
  ];
  const stored = await intel.db
    .selectFrom('indicators')
    .select(['type', 'value', 'note'])
    .where('article', '=', article.id)
    .orderBy('id')
    .execute();
  const valuesOf = (list: { value: string }[]): Set<string> =>
    new Set(list.map(({ value }) => value));
  const [wasInText, isInText, isStored] = [
    valuesOf(before.results),
    valuesOf(after.results),
    valuesOf(stored),
  ];

  const kept = stored
    .filter(({ value }) => isInText.has(value) || !wasInText.has(value))
    .map((indicator) => ({ ...indicator, doubt: null }));
  const others = after.results
    .filter(({ value }) => !isStored.has(value))
    .map((each) =>
      wasInText.has(each.value) ? { ...each, doubt: each.doubt ?? 'Left out before' } : each,
    );
  return { tlp: after.tlp, results: [...kept, ...others] };
}

/** Without a guid it is a new article. */
export async function saveArticle(
  intel: IntelView,
  caller: Caller,
  draft: Draft & { guid?: string; previous?: { version?: number } },
): Promise<{ guid: string; title: string }> {
  const earlier = draft.guid ? await getOwnArticle(intel, draft.guid) : null;
  if (earlier) checkUnchanged('The article', { version: earlier.version }, draft.previous);
  const directory = await directoryOf(intel);
  const named = draft.profiles.map((id) => directory.get(id, 'profiles'));
  const refs = named.flatMap(({ entries }) => entries.slice(0, 1));
  const record: ArticleRecord = {
    guid: earlier?.guid ?? randomUUID(),
    version: Math.max(Date.now(), (earlier?.version ?? 0) + 1),
    kind: 'own',
    title: draft.title,
    summary: draft.summary,
    publisher: caller.tenantName,
    published: draft.published ?? earlier?.published ?? Date.now(),
    tlp: strictestTlp([draft.tlp, findTlp(`${draft.title}\n${draft.summary}`)]) ?? undefined,
    tags: draft.tags,
    references: draft.link ? [draft.link] : [],
    cves: cvesIn(`${draft.title} ${draft.summary}`),
    mentions: refs.map(({ ref }) => ref),
    subjects: subjectsAmong(refs),
  };
  const indicators = draft.indicators.map(({ type, value, note }, index) => {
    const indicator = readIndicator(value, type);
    const field = `indicators.${index}.value`;
    if (!indicator) throw invalid(`"${value.slice(0, 80)}" is not a valid ${type}`, field);
    const tooWide = explainTooWide(indicator);
    if (tooWide) throw invalid(`Leave this out: ${tooWide}`, field);
    return { ...indicator, note, article: record };
  });

  const team = { tenantId: caller.tenantId, name: TEAM_SOURCE, kind: 'feed' } as const;
  const source = earlier?.source ?? (await ensureSource(intel.services.workspace, team)).id;
  const entry = { action: earlier ? 'article.edit' : 'article.write', target: record.title };
  await editAndAudit(intel, caller, entry, async (db) => {
    // Another edit may have come in since the first check.
    if (earlier) {
      const stored = await getArticle({ ...intel, db }, earlier.guid);
      checkUnchanged('The article', { version: stored.version }, draft.previous);
    }
    await storeArticle(db, source, record);
    await storeIndicators(db, source, indicators);
  });
  return record;
}

export async function deleteArticle(intel: IntelView, caller: Caller, guid: string): Promise<void> {
  const { id, title } = await getOwnArticle(intel, guid);
  await editAndAudit(intel, caller, { action: 'article.delete', target: title }, (db) =>
    db.deleteFrom('articles').where('id', '=', id).execute(),
  );
}
