/** The kinds of data in which a value can have been seen. */
export const EVIDENCE = ['network', 'dns', 'certificates', 'scans', 'whois', 'names'] as const;
export type Evidence = (typeof EVIDENCE)[number];

export const SEEN_LABELS = { seen: 'Seen', not_seen: 'Not seen', not_checked: 'Not checked' };

export const EVIDENCE_LABELS: Record<Evidence, string> = {
  network: 'your network',
  dns: 'DNS',
  certificates: 'certificates',
  scans: 'scans',
  whois: 'WHOIS',
  names: 'known names',
};
