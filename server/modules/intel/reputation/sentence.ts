import type { Hit } from './hit.ts';
import type { Verdict } from './verdict.ts';

const OPENINGS = {
  malicious: 'Malicious',
  suspicious: 'Suspicious',
  non_malicious: 'Non-malicious',
};

const clauseOf = ({ clause, name }: Hit): string => clause ?? name.toLowerCase();

/** The verdict with its weightiest reason, and that reason's date and source. */
export function sentenceOf({ verdict, hits, defence }: Verdict): string {
  const [weightiest] =
    verdict === 'non_malicious' ? hits : hits.toSorted((a, b) => b.points - a.points);
  if (verdict && weightiest) return `${OPENINGS[verdict]}: ${clauseOf(weightiest)}.`;

  const reported = hits.find(({ clause }) => clause);
  if (reported?.points === 0) return `${reported.clause}.`;
  if (defence && reported) return `${defence.why}, though ${reported.clause}.`;
  if (reported) return `Too little for a verdict: ${reported.clause}.`;
  if (defence) return `${defence.why}, and no intelligence names it.`;
  return 'No intelligence names it, which does not mean that it is safe.';
}
