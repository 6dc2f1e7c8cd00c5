// The verdict on a value: what analysts have said of it, and its reputation, as one answer. Every
// page, reply, export and command that gives a verdict asks here. `rules.ts` holds the reasons.
import { setImmediate as letOthersIn } from 'node:timers/promises';
import type { Classification } from '#contract/terms/classification.ts';
import { splitName } from '#contract/values/domains.ts';
import type { Value } from '#contract/values/values.ts';
import { type IntelView, sourceName } from '#server/modules/intel/intel-view.ts';
import { profilesOfIndicators } from '#server/modules/intel/profiles/attribution.ts';
import {
  type Claim,
  loadStandings,
  type Standing,
} from '#server/modules/intel/standing/standing.ts';
import { loadClassifiedHolders } from '#server/modules/lookup/inherited.ts';
import { loadJudgements } from '#server/modules/lookup/judgements.ts';
import { readCurrentByKey, registeredSince } from '#server/modules/whois/read.ts';
import { chunksOf } from '#server/platform/db/sql.ts';
import { keyText, nameKey } from '#server/records/keys.ts';
import { corroborator } from './corroboration.ts';
import { gatherDossiers } from './dossier.ts';
import type { Hit } from './hit.ts';
import { byWeight, type WeighedMention, weighMention } from './mention-rules.ts';
import { applyRules, type Facts, sumOf } from './rules.ts';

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
  /** What speaks for the value, unless an analyst has classified it as a threat. */
  defence: Standing['defence'];
}

const UNKNOWN: Verdict = { verdict: '', score: 0, hits: [], classification: '', defence: null };

function domainOf(value: Value): string {
  return value.type === 'domain' ? splitName(value.text).primaryDomain : '';
}

/** By domain. One that is no longer registered has no age. */
async function registrationDates(intel: IntelView, values: readonly Value[]) {
  const view = { sightings: intel.services.sightings, sources: intel.sourceIds };
  const keys = new Set(values.flatMap((value) => nameKey(domainOf(value)) ?? []));
  const dates = new Map<string, Facts['registered']>();
  for (const [key, current] of await readCurrentByKey(view, [...keys])) {
    const [domain, since] = [keyText(key), registeredSince(current)];
    if (!since) continue;
    dates.set(domain, { domain, time: since.time, source: sourceName(intel, since.source) });
  }
  return dates;
}

function verdictAt(score: number): Classification {
  if (score >= MALICIOUS_FROM) return 'malicious';
  return score >= SUSPICIOUS_FROM ? 'suspicious' : '';
}

function decide(facts: Facts): Verdict {
  const hits = applyRules(facts);
  const score = Math.max(0, Math.min(100, sumOf(hits)));
  const { classification } = facts.judgement;
  const verdict = classification === 'non_malicious' ? classification : verdictAt(score);
  const { defence, isConfirmed } = facts.standing;
  return { verdict, score, hits, classification, defence: isConfirmed ? null : defence };
}

function namingIds(mentions: WeighedMention[]): number[] {
  return mentions.filter(({ how, points }) => how === 'exact' && points > 0).map(({ id }) => id);
}

function claimOn({ type, text }: Value): Claim {
  const isHost = type === 'domain' || type === 'ip' || type === 'url';
  return { type: isHost ? type : 'other', value: text };
}

async function weighDossiers(intel: IntelView, values: readonly Value[]) {
  const dossiers = await gatherDossiers(intel, values);
  const claims = [...values.map(claimOn), ...dossiers.flatMap(({ mentions }) => mentions)];
  const standingOf = await loadStandings(intel, claims);
  return dossiers.map((dossier) => {
    const standing = standingOf(claimOn(dossier.value));
    const mentions = dossier.mentions.map((each) => weighMention(each, standingOf(each), standing));
    return { ...dossier, standing, mentions: mentions.sort(byWeight) };
  });
}

async function* gatherFacts(intel: IntelView, all: readonly Value[]): AsyncIterable<Facts> {
  const { services, tenantId } = intel;
  const corroborating = corroborator(intel.db);
  for (const values of chunksOf(all, VALUES_A_STEP)) {
    const dossiers = await weighDossiers(intel, values);
    const texts = values.map(({ text }) => text);
    const judgementOf = await loadJudgements(services, tenantId, texts);
    const holderOf = await loadClassifiedHolders(services, tenantId, values);
    const naming = dossiers.flatMap(({ mentions }) => namingIds(mentions));
    const profiles = await profilesOfIndicators(intel, naming);
    const dates = await registrationDates(intel, values);

    for (const dossier of dossiers) {
      const { value, mentions } = dossier;
      const named = namingIds(mentions).flatMap((id) => profiles.get(id) ?? []);
      yield {
        ...dossier,
        confirming: await corroborating(mentions.filter(({ points }) => points > 0)),
        judgement: judgementOf(value.text),
        holder: holderOf(value),
        actors: named.filter(({ type }) => type === 'actor'),
        registered: dates.get(domainOf(value)) ?? null,
        now: Date.now(),
      };
    }
    await letOthersIn();
  }
}

/** Judges many values at once, and returns a way to look each one up by its normal text. */
export async function loadVerdicts(
  intel: IntelView,
  values: readonly Value[],
): Promise<(text: string) => Verdict> {
  const verdicts = new Map<string, Verdict>();
  for await (const facts of gatherFacts(intel, values)) {
    verdicts.set(facts.value.text, decide(facts));
  }
  return (text) => verdicts.get(text) ?? UNKNOWN;
}
