import { asText } from '#server/lib/json.ts';
import { Rejection } from './sink.ts';

/** A range with no bound at all holds every version. */
export interface VersionRange {
  exactly?: string;
  atLeast?: string;
  above?: string;
  atMost?: string;
  below?: string;
}

/** One line of an NVD configuration. `range` is null where the CPE says that no version applies. */
export interface CpeMatch {
  vulnerable: boolean;
  vendor: string;
  product: string;
  range: VersionRange | null;
  /** Such as `p1`; `-` for none. Absent for any. */
  update?: string;
  /** What the product must run on, where the CPE says: its `target_sw`. */
  platform?: string;
}

export interface ConfigurationNode {
  operator: 'AND' | 'OR';
  negate: boolean;
  matches: CpeMatch[];
}

export interface Configuration {
  operator: 'AND' | 'OR';
  negate: boolean;
  nodes: ConfigurationNode[];
}

export interface VersionStatement {
  range: VersionRange;
  affected: boolean;
  /** Points within the range from which the status is another. */
  changes?: { at: string; affected: boolean }[];
}

/** A product as the CVE's own authors describe it. */
export interface AffectedProduct {
  vendor: string | null;
  product: string;
  platforms: string[];
  versions: VersionStatement[];
  affectedByDefault: boolean;
  /** Affected versions, as written, that could not be read as a range. */
  unreadable?: string[];
  /** Another body, such as CISA, added this entry to the authors' record. */
  isAdded?: true;
}

export interface Applicability {
  configurations: Configuration[];
  affected: AffectedProduct[];
}

export interface CvssScores {
  cvss2: number | null;
  cvss3: number | null;
  cvss4: number | null;
}

export interface CveRecord extends Applicability, CvssScores {
  id: string;
  /** NVD and the CVE list each say things that the other does not, so both are kept. */
  origin: 'nvd' | 'cve5';
  rejected: boolean;
  description: string;
  cwes: string[];
  references: string[];
  reserved: number | null;
  published: number | null;
  modified: number | null;
  /** When CISA listed it as exploited, if the record repeats that. */
  exploitedSince: number | null;
}

export interface KevRecord {
  id: string;
  name: string;
  vendor: string;
  product: string;
  description: string;
  action: string;
  added: number;
  due: number | null;
  ransomware: boolean;
  cwes: string[];
  /** When its catalogue was released. */
  released: number | null;
}

export interface EpssRecord {
  id: string;
  probability: number;
  percentile: number | null;
  scored: number | null;
}

declare module '#server/records/sink.ts' {
  interface ReferenceRecords {
    cve: CveRecord;
    kev: KevRecord;
    epss: EpssRecord;
  }
}

export function readCveId(value: unknown): string | null {
  const id = asText(value)?.trim().toUpperCase() ?? '';
  return /^CVE-\d{4}-\d{4,19}$/.test(id) ? id : null;
}

export function requireCveId(value: unknown, field: string): string {
  const id = readCveId(value);
  if (id) return id;
  const text = asText(value);
  throw new Rejection(
    text ? `${field} is not a CVE id: ${text.slice(0, 60)}` : `${field} is missing`,
  );
}

/** The real CWE ids among these, once each: NVD also writes `NVD-CWE-noinfo`. */
export function readCwes(values: readonly unknown[]): string[] {
  const ids = values.map((value) => asText(value)?.trim().toUpperCase() ?? '');
  return [...new Set(ids.filter((id) => /^CWE-\d+$/.test(id)))];
}
