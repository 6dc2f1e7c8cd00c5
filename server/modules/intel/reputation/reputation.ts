import type { Reputation, ReputationRule } from '#contract/routes/intel/reputation.ts';
import { readTime } from '#contract/time.ts';
import { splitName } from '#contract/values/domains.ts';
import type { Value } from '#contract/values/values.ts';
import { type IntelView, sourceName, sourcesSearched } from '#server/modules/intel/intel-view.ts';
import { profilesOfIndicators } from '#server/modules/intel/profiles/attribution.ts';
import { loadVerdicts } from '#server/modules/lookup/verdicts.ts';
import { isoOrNull } from '#server/platform/http/wire.ts';
import { keyText, nameKey } from '#server/records/keys.ts';
import type { Registration } from '#server/records/registration.ts';
import { type Dossier, gatherDossiers } from './dossier.ts';
import { applyRules, type Facts, type Hit, sumOf } from './rules.ts';

const MALICIOUS_FROM = 75;
const SUSPICIOUS_FROM = 50;
/** A rule's severity is 1, and one more for each of these that its points reach. */
const SEVERITY_STEPS = [10, 20, 50, 75];

function domainOf(value: Value): string {
  return value.type === 'domain' ? splitName(value.text).primaryDomain : '';
}

/** By domain, from its latest record that gives the date. */
async function registrationDates(intel: IntelView, values: readonly Value[]) {
  const documents = await intel.services.sightings.documents<Registration>({
    sources: intel.sourceIds,
    kind: 'registration',
    keys: values.flatMap((value) => nameKey(domainOf(value)) ?? []),
  });
  const dates = new Map<string, Facts['registered']>();
  for (const { key, body, source } of documents.toSorted((a, b) => a.lastSeen - b.lastSeen)) {
    const [domain, time] = [keyText(key), readTime(body.registered)];
    if (time !== null) dates.set(domain, { domain, time, source: sourceName(intel, source) });
  }
  return dates;
}

function toWireRule({ services }: IntelView, hit: Hit): ReputationRule {
  const { name, description, points, page, source = null, date = null, tlp = null } = hit;
  const severity = 1 + SEVERITY_STEPS.filter((step) => points >= step).length;
  const link = page ? services.config.baseUrl + page : null;
  return { name, description, severity, link, points, source, date: isoOrNull(date), tlp };
}

function classify(score: number, { verdict }: Facts): Reputation['classification'] {
  if (verdict.classification === 'non_malicious') return 'GOOD';
  if (score >= MALICIOUS_FROM) return 'MALICIOUS';
  return score >= SUSPICIOUS_FROM ? 'SUSPICIOUS' : 'UNKNOWN';
}

function namingIds({ mentions }: Dossier): number[] {
  const naming = mentions.filter(({ how, status }) => how === 'exact' && status === 'current');
  return naming.map(({ id }) => id);
}

/** Keyed by each value's text. */
export async function reputationOf(
  intel: IntelView,
  values: readonly Value[],
): Promise<Map<string, Reputation>> {
  const dossiers = await gatherDossiers(intel, values);
  const texts = values.map(({ text }) => text);
  const verdictOf = await loadVerdicts(intel.services.workspace, intel.tenantId, texts);
  const profiles = await profilesOfIndicators(intel, dossiers.flatMap(namingIds));
  const dates = await registrationDates(intel, values);
  const checked = await sourcesSearched(intel);

  return new Map(
    dossiers.map((dossier) => {
      const { value } = dossier;
      const named = namingIds(dossier).flatMap((id) => profiles.get(id) ?? []);
      const facts: Facts = {
        ...dossier,
        verdict: verdictOf(value.text),
        actors: named.filter(({ type }) => type === 'actor'),
        registered: dates.get(domainOf(value)) ?? null,
        now: Date.now(),
      };
      const hits = applyRules(facts);
      const score = Math.max(0, Math.min(100, sumOf(hits)));
      const rules = hits.map((hit) => toWireRule(intel, hit));
      return [value.text, { score, classification: classify(score, facts), rules, checked }];
    }),
  );
}
