import type {
  MalwareItem,
  OsintItem,
  reputationRoutes,
} from '#contract/routes/intel/reputation.ts';
import { explainUnreadable, readValue, type Value } from '#contract/values/values.ts';
import { byCloseness, statementsNaming } from '#server/modules/intel/indicators/mentions.ts';
import { articlesOf, dateOf } from '#server/modules/intel/indicators/statements.ts';
import { type IntelView, intelViewOf, sourcesSearched } from '#server/modules/intel/intel-view.ts';
import { profilesOfIndicators } from '#server/modules/intel/profiles/attribution.ts';
import { toProfileLink } from '#server/modules/intel/profiles/directory.ts';
import { loadStandings } from '#server/modules/intel/standing/standing.ts';
import { invalid } from '#server/platform/errors.ts';
import { isoOrNull } from '#server/platform/http/wire.ts';
import type { Handlers, Module } from '#server/platform/module.ts';
import { gatherDossiers } from './dossier.ts';
import { isCutShort, malwareOf, osintOf, reportContents } from './enrichment.ts';
import { loadReputations } from './reputation.ts';

function requireValue(text: string): Value {
  const value = readValue(text);
  if (!value) throw invalid(explainUnreadable(text), 'query');
  return value;
}

/** What was found for each value, and whether it is only a part of what there is. */
type Found<Item> = { results: Item[]; partial: boolean }[];

async function findOsint(intel: IntelView, values: Value[]): Promise<Found<OsintItem>> {
  const dossiers = await gatherDossiers(intel, values);
  const reports = await reportContents(intel, dossiers);
  return dossiers.map((each) => ({
    results: osintOf(intel, each, reports),
    partial: isCutShort(each, reports),
  }));
}

async function findMalware(intel: IntelView, values: Value[]): Promise<Found<MalwareItem>> {
  const dossiers = await gatherDossiers(intel, values);
  const reports = await reportContents(intel, dossiers);
  return dossiers.map((each) => ({
    results: malwareOf(intel, each, reports),
    partial: isCutShort(each, reports),
  }));
}

function ofOneValue<Item>([found]: Found<Item>): Found<Item>[number] & { success: true } {
  return { success: true, results: [], partial: false, ...found };
}

function keyedAsSent<Item>(texts: string[], items: Item[]): Record<string, Item> {
  return Object.fromEntries(items.map((item, index) => [texts[index], item]));
}

const handlers: Handlers<typeof reputationRoutes> = {
  async 'GET /pt/v2/reputation'({ services, caller, input }) {
    const reputationOf = await loadReputations(await intelViewOf(services, caller), [input.query]);
    return reputationOf(input.query);
  },

  async 'POST /api/v1/reputation'({ services, caller, input: { queries } }) {
    const reputationOf = await loadReputations(await intelViewOf(services, caller), queries);
    return { results: Object.fromEntries(queries.map((each) => [each.text, reputationOf(each)])) };
  },

  async 'GET /api/v1/mentions'({ services, caller, input }) {
    const intel = await intelViewOf(services, caller);
    const { sort, order, page, size, filter = '' } = input;
    const dossiers = await gatherDossiers(intel, [input.query]);
    const partial = dossiers.some((dossier) => dossier.partial);
    const mentions = dossiers
      .flatMap((dossier) => dossier.mentions)
      .filter(({ article, value, note }) =>
        `${article.title} ${value} ${note}`.toLowerCase().includes(filter.toLowerCase()),
      )
      .sort((a, b) => (sort === 'how' ? byCloseness(a, b) : (dateOf(a) ?? 0) - (dateOf(b) ?? 0)));
    if (order === 'desc') mentions.reverse();

    const shown = mentions.slice(page * size, (page + 1) * size);
    const profiles = await profilesOfIndicators(
      intel,
      shown.filter(({ role }) => role === 'indicator').map(({ id }) => id),
    );
    const standingOf = await loadStandings(intel, shown);
    const results = shown.map((mention) => ({
      ...mention,
      discount: standingOf(mention).discount,
      publisher: mention.article.publisher,
      date: isoOrNull(dateOf(mention)),
      datePrecision: mention.firstSeen === null ? mention.article.datePrecision : 'day',
      profiles: profiles.get(mention.id)?.map(toProfileLink) ?? [],
    }));
    return { total: mentions.length, results, partial, checked: await sourcesSearched(intel) };
  },

  async 'GET /pt/v2/enrichment/malware'({ services, caller, input }) {
    const intel = await intelViewOf(services, caller);
    const found = await findMalware(intel, [input.query]);
    return ofOneValue(found);
  },

  async 'GET /pt/v2/enrichment/osint'({ services, caller, input }) {
    const found = await findOsint(await intelViewOf(services, caller), [input.query]);
    return ofOneValue(found);
  },

  async 'GET /pt/v2/enrichment/bulk/malware'({ services, caller, input }) {
    const intel = await intelViewOf(services, caller);
    const found = await findMalware(intel, input.query.map(requireValue));
    const items = found.map((each) => ({ ...each, hasMalware: each.results.length > 0 }));
    return { success: true, results: keyedAsSent(input.query, items) };
  },

  async 'GET /pt/v2/enrichment/bulk/osint'({ services, caller, input }) {
    const found = await findOsint(
      await intelViewOf(services, caller),
      input.query.map(requireValue),
    );
    const items = found.map(({ results, partial }) => ({
      partial,
      hasOsint: results.length > 0,
      results: results.map((item) => ({
        ...item,
        in_report: item.inReport,
        source_url: item.sourceUrl,
      })),
    }));
    return { success: true, results: keyedAsSent(input.query, items) };
  },
};

export const reputationModule: Module = {
  movable: true,
  handlers,

  async summarise(services, caller, value) {
    const intel = await intelViewOf(services, caller);
    const malware = ofOneValue(await findMalware(intel, [value]));
    const samples = malware.results.map(({ sample }) => sample);
    const articles = articlesOf(await statementsNaming(intel, value.text));
    return { articles: articles.length, hashes: new Set(samples).size, partial: malware.partial };
  },
};
