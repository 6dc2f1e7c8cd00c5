export const DATE_ORDERS = ['day-first', 'month-first'] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

/** The format of any CSV or JSON log whose columns the user maps. */
export const MAPPED_FORMAT = 'mapped';

/** What a column of such a log can hold. */
export const LOG_FIELDS = {
  time: 'Time',
  date: 'Date, if apart from the time',
  machine: 'Client address',
  address: 'Server address',
  port: 'Server port',
  query: 'DNS query',
  answers: 'DNS answers',
  name: 'Server name',
  url: 'URL',
  action: 'Action, such as blocked',
  sent: 'Bytes sent',
  received: 'Bytes received',
  md5: 'File MD5',
  sha1: 'File SHA-1',
  sha256: 'File SHA-256',
  ja3: 'JA3',
  ja4: 'JA4',
  signature: 'Alert signature',
} as const;
export type LogField = keyof typeof LOG_FIELDS;
export const LOG_FIELD_NAMES = Object.keys(LOG_FIELDS) as LogField[];

/** For each field, the heading of its column, or the dotted path of a JSON value. */
export type ColumnMapping = Partial<Record<LogField, string>>;

/** What a machine dealt with. A mapping needs one of them. */
export const SUBJECT_FIELDS: LogField[] = [
  'address',
  'query',
  'name',
  'url',
  'md5',
  'sha1',
  'sha256',
];

/** Reads `time=ts,machine=src_ip`. A heading may hold a comma. */
export function readMapping(text: string): ColumnMapping {
  const pairs = text.split(/,(?=\s*\w+=)/).map((pair) => {
    const [field = '', ...heading] = pair.split('=');
    return [field.trim(), heading.join('=').trim()];
  });
  return Object.fromEntries(pairs.filter(([field]) => field));
}

export function writeMapping(mapping: ColumnMapping): string {
  const mapped = LOG_FIELD_NAMES.filter((field) => mapping[field]);
  return mapped.map((field) => `${field}=${mapping[field]}`).join(',');
}

/** Why no log can be read with a mapping, if so. */
export function faultOfMapping(mapping: ColumnMapping): string | null {
  const unknown = Object.keys(mapping).find((field) => !Object.hasOwn(LOG_FIELDS, field));
  if (unknown) {
    return `There is no field "${unknown}". The fields are ${LOG_FIELD_NAMES.join(', ')}.`;
  }
  if (!mapping.time) return 'Map a column to the time.';
  if (!mapping.machine) return 'Map a column to the client’s address (machine).';
  if (SUBJECT_FIELDS.some((field) => mapping[field])) return null;
  return 'Map a column to a server’s address or name, a DNS query, a URL or a hash.';
}

export function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone }));
  } catch {
    return false;
  }
}
