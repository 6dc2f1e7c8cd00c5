export const EXPORT_FORMATS = ['csv', 'json', 'blocklist', 'stix', 'misp'] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

export const EXPORT_LABELS: Record<ExportFormat, string> = {
  csv: 'CSV',
  json: 'JSON',
  blocklist: 'Blocklist',
  stix: 'STIX 2.1',
  misp: 'MISP event',
};
