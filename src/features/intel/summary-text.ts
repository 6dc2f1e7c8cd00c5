import type { Reputation, ReputationRule } from '#contract/routes/intel/reputation.ts';
import { strictestTlp, tlpLabel } from '#contract/terms/intel.ts';
import { toPlainTime } from '#contract/time.ts';
import { defang, defangWords } from '#contract/values/defang.ts';

export function signedPoints(points: number): string {
  return points < 0 ? `−${-points}` : `+${points}`;
}

export function dateOfRule({ date, datePrecision }: ReputationRule): string | undefined {
  return date?.slice(0, datePrecision === 'month' ? 7 : 10);
}

function describeRule(rule: ReputationRule): string {
  const { points, name, description, source } = rule;
  const origin = [source, dateOfRule(rule)].filter(Boolean).join(', ');
  return defangWords(`${signedPoints(points)} ${name}: ${description}${origin && ` (${origin})`}`);
}

/** A verdict for a ticket: defanged, with its reasons, their sources and dates, and its marking. */
export function summaryText(value: string, reputation: Reputation, now: number): string {
  const { score, classification, rules, checked } = reputation;
  const tlp = strictestTlp(rules.map((rule) => rule.tlp));
  return [
    ...(tlp ? [tlpLabel(tlp)] : []),
    `${defang(value)}: ${classification}, score ${score} of 100`,
    ...(rules.length > 0
      ? rules.map(describeRule)
      : ['No rule applies, which does not mean safe.']),
    `Intelligence searched: ${defangWords(checked.join(', ')) || 'none'}`,
    `As of ${toPlainTime(now).slice(0, 16)} UTC`,
  ].join('\n');
}
