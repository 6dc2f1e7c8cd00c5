/** What entities can share. Each is one way to grow an indicator into a cluster. */
export const PIVOT_KINDS = [
  'address',
  'certificate',
  'certificate-field',
  'whois',
  'tracker',
  'cookie',
  'cookie-domain',
  'component',
  'pair-parent',
  'pair-child',
] as const;
type PivotKind = (typeof PIVOT_KINDS)[number];

export interface Pivot {
  kind: PivotKind;
  value: string;
  /** A field's name, a tracker's type or a component's version. Without it, any. */
  attribute?: string;
}

/** Counting stops here: a value that so many share leads nowhere. */
export const MOST_SHARERS = 500;
export const MAX_PIVOTS = 500;
