import type { Match } from '#server/modules/attack-surface/matching/match.ts';
import type { Product } from '#server/modules/attack-surface/matching/products.ts';
import type { Certificate } from '#server/records/certificates/certificate.ts';
import type { HostSystem } from '#server/records/products/operating-systems.ts';
import type { ScannerFinding } from '#server/records/scanner-finding.ts';
import type { Protocol } from '#server/records/services.ts';
import type { SupportDates } from '#server/records/support-dates/support-dates.ts';

/** From when something was shown to be gone, until it was seen again. */
export type Gap = [goneAt: number, backAt: number];

/** When and by whom something was seen, and when later evidence showed that it had gone. */
export interface Seen {
  firstSeen: number;
  lastSeen: number;
  endedAt: number | null;
  source: string;
  /** It was seen from the internet, and not from inside our network. */
  outside: boolean;
  /** Its first and last sighting in each month, where those are known. */
  times?: number[];
  gaps?: Gap[];
  /** Its tool's latest scan of the host lacks it. `because` says why that proves no fix. */
  missed?: { at: number; because: string };
}

export interface Place {
  address: string | null;
  protocol: Protocol;
  port: number | null;
}

export interface SeenService extends Seen, Place {
  name: string | null;
  guessed: boolean;
  /** Seen from outside at a public address. A private one cannot have been, however its source is marked. */
  exposed: boolean;
  banner: string | null;
  inferredCves: string[];
}

export interface SeenComponent extends Seen, Place {
  product: Product;
  label: string;
  category: string;
  /** Null if the evidence names none, or only a branch. */
  version: string | null;
  /** The version or the branch, whichever was seen. */
  release: string | null;
  /** The software in the scanner's own words. */
  banner: string;
  /** Another server took its port. It may still run behind that one. */
  isReplaced?: boolean;
}

export type SeenSystem = Seen & HostSystem;

export interface SeenCertificate extends Seen {
  port: number | null;
  certificate: Certificate;
}

export interface SeenRegistration extends Seen {
  expires: number | null;
  statuses: string[];
  /** The registry had no match for the domain. */
  notRegistered?: true;
}

export interface SeenDnsRecord extends Seen {
  name: string;
  type: string;
  value: string;
}

/** A direct query for this type came back empty. */
export type EmptyAnswer = Omit<SeenDnsRecord, 'value'>;

export type SeenScannerFinding = Seen & ScannerFinding;

/** An article or a feed that lists the asset as an indicator. */
export interface Mention extends Seen {
  title: string;
}

export interface CveRating {
  cvss: number | null;
  epss: number | null;
  published: number | null;
  /** When it was added to KEV. */
  exploitedSince: number | null;
}

/** One reason to think that an asset has a CVE. */
export type CveEvidence = { id: string; rating: CveRating } & (
  | { by: 'version'; component: SeenComponent; match: Match; safeFrom?: string | null }
  | { by: 'scanner'; finding: SeenScannerFinding }
  | { by: 'provider'; service: SeenService }
);

/** All that is known about one asset, past and present. */
export interface Evidence {
  name: string;
  kind: 'domain' | 'host' | 'address';
  now: number;
  services: SeenService[];
  /** Whether a scan from outside got through the asset, even if it found nothing open. */
  scannedFromOutside: boolean;
  components: SeenComponent[];
  certificates: SeenCertificate[];
  registrations: SeenRegistration[];
  /** Of the name itself, of its `_dmarc` name and of what its CNAMEs point at. */
  dns: SeenDnsRecord[];
  /** Of the same names, if the name itself exists. */
  emptyAnswers: EmptyAnswer[];
  scannerFindings: SeenScannerFinding[];
  /** Null while no intelligence is stored. */
  mentions: Mention[] | null;
  cves: CveEvidence[];
  supportOf(product: Product): SupportDates['ends'] | null;
  /** Which kinds of published data are stored at all. */
  published: { cves: boolean; kev: boolean; epss: boolean };
}
