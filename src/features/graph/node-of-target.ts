import type { GraphNode, NodeType } from '#contract/terms/graph.ts';
import type { Target } from '#src/entity/value/target.ts';

/** The types that a value's text does not reveal. */
export const KINDS: NodeType[] = ['certificate', 'tracker', 'cookie', 'whois'];

/** Null for what no relation leads to or from, such as a keyword. */
export function nodeOfTarget({ text: value, type, kind, attribute }: Target): GraphNode | null {
  if (!kind) return type && type !== 'cve' ? { type, value } : null;
  const known = KINDS.find((each) => each === kind);
  if (!known) return null;
  return known === 'whois' ? { type: known, value, field: attribute } : { type: known, value };
}
