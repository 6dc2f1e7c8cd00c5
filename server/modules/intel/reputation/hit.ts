import type { DatePrecision, Tlp } from '#contract/terms/intel.ts';

/** A rule that applies to a value. */
export interface Hit {
  name: string;
  points: number;
  description: string;
  /** How the verdict's sentence gives it, with its date and source, where `name` is not enough. */
  clause?: string;
  /** A page of the dashboard. */
  page?: string;
  source?: string;
  date?: number | null;
  datePrecision?: DatePrecision;
  tlp?: Tlp | null;
}
