import type { Reputation, ReputationRule } from '#contract/routes/intel/reputation.ts';
import type { Classification } from '#contract/terms/classification.ts';
import type { Value } from '#contract/values/values.ts';
import { type IntelView, sourcesSearched } from '#server/modules/intel/intel-view.ts';
import { isoOrNull } from '#server/platform/http/wire.ts';
import type { Hit } from './hit.ts';
import { sentenceOf } from './sentence.ts';
import { loadVerdicts } from './verdict.ts';

/** A rule's severity is 1, and one more for each of these that its points reach. */
const SEVERITY_STEPS = [10, 20, 50, 75];

const REPUTATION_CLASS: Record<Classification, Reputation['classification']> = {
  malicious: 'MALICIOUS',
  suspicious: 'SUSPICIOUS',
  non_malicious: 'GOOD',
  '': 'UNKNOWN',
};

function toWireRule({ services }: IntelView, hit: Hit): ReputationRule {
  const { name, description, points, page, source = null, date = null, tlp = null } = hit;
  const severity = 1 + SEVERITY_STEPS.filter((step) => points >= step).length;
  const link = page ? services.config.baseUrl + page : null;
  const dated = { date: isoOrNull(date), datePrecision: hit.datePrecision ?? 'day' };
  return { name, description, severity, link, points, source, ...dated, tlp };
}

/** Returns a way to give each value's verdict in the words of the reputation routes. */
export async function loadReputations(
  intel: IntelView,
  values: readonly Value[],
): Promise<(value: Value) => Reputation> {
  const verdictOf = await loadVerdicts(intel, values);
  const checked = await sourcesSearched(intel);
  return ({ text }) => {
    const { verdict, score, hits } = verdictOf(text);
    const sentence = sentenceOf(verdictOf(text));
    const rules = hits.map((hit) => toWireRule(intel, hit));
    return { verdict, sentence, score, classification: REPUTATION_CLASS[verdict], rules, checked };
  };
}
