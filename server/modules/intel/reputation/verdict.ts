// The verdict on a value: what analysts have said of it, and its reputation, as one answer. Every
// page, reply, export and command that gives a verdict asks here. `rules.ts` holds the reasons.
import { setImmediate as letOthersIn } from 'node:timers/promises';
import type { Classification } from '#contract/terms/classification.ts';
import { readTime } from '#contract/time.ts';
import { splitName } from '#contract/values/domains.ts';
import type { Value } from '#contract/values/values.ts';
import { type IntelView, sourceName } from '#server/modules/intel/intel-view.ts';
import { profilesOfIndicators } from '#server/modules/intel/profiles/attribution.ts';
import { loadClassifiedHolders } from '#server/modules/lookup/inherited.ts';
import { loadJudgements } from '#server/modules/lookup/judgements.ts';
import { chunksOf } from '#server/platform/db/sql.ts';
import { keyText, nameKey } from '#server/records/keys.ts';
import type { Registration } from '#server/records/registration.ts';
import { type Dossier, gatherDossiers } from './dossier.ts';
import { applyRules, type Facts, type Hit, sumOf } from './rules.ts';

const MALICIOUS_FROM = 75;
const SUSPICIOUS_FROM = 50;
const VALUES_A_STEP = 500;

export interface Verdict {
  /** Empty when too little speaks against the value, which does not mean that it is safe. */
  verdict: Classification;
  score: number;
  hits: Hit[];
  /** What an analyst said of the value itself. */
  classification: Classification;
}

const UNKNOWN: Verdict = { verdict: '', score: 0, hits: [], classification: '' };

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

function decide(facts: Facts): Verdict {
  const hits = applyRules(facts);
  const score = Math.max(0, Math.min(100, sumOf(hits)));
  const { classification } = facts.judgement;
  const reasons = { score, hits, classification };
  if (classification === 'non_malicious') return { ...reasons, verdict: classification };
  if (score >= MALICIOUS_FROM) return { ...reasons, verdict: 'malicious' };
  return { ...reasons, verdict: score >= SUSPICIOUS_FROM ? 'suspicious' : '' };
}

function namingIds({ mentions }: Dossier): number[] {
  const naming = mentions.filter(({ how, status }) => how === 'exact' && status === 'current');
  return naming.map(({ id }) => id);
}

async function gatherFacts(intel: IntelView, values: readonly Value[]): Promise<Facts[]> {
  const { services, tenantId } = intel;
  const dossiers = await gatherDossiers(intel, values);
  const texts = values.map(({ text }) => text);
  const judgementOf = await loadJudgements(services, tenantId, texts);
  const holderOf = await loadClassifiedHolders(services, tenantId, values);
  const profiles = await profilesOfIndicators(intel, dossiers.flatMap(namingIds));
  const dates = await registrationDates(intel, values);

  return dossiers.map((dossier) => {
    const { value } = dossier;
    const named = namingIds(dossier).flatMap((id) => profiles.get(id) ?? []);
    return {
      ...dossier,
      judgement: judgementOf(value.text),
      holder: holderOf(value),
      actors: named.filter(({ type }) => type === 'actor'),
      registered: dates.get(domainOf(value)) ?? null,
      now: Date.now(),
    };
  });
}

/** Judges many values at once, and returns a way to look each one up by its normal text. */
export async function loadVerdicts(
  intel: IntelView,
  values: readonly Value[],
): Promise<(text: string) => Verdict> {
  const verdicts = new Map<string, Verdict>();
  for (const some of chunksOf(values, VALUES_A_STEP)) {
    for (const facts of await gatherFacts(intel, some)) {
      verdicts.set(facts.value.text, decide(facts));
    }
    await letOthersIn();
  }
  return (text) => verdicts.get(text) ?? UNKNOWN;
}
