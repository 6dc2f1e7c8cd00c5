export const SOURCE_KINDS = ['sensor', 'scan', 'provider', 'feed'] as const;
export type SourceKind = (typeof SOURCE_KINDS)[number];

/** Holds the articles that an organization writes. They are not imported, so not counted as records. */
export const TEAM_SOURCE = 'team';

/** Where the observer stood: inside our network, or on the internet. */
export const VANTAGES = ['inside', 'outside'] as const;
export type Vantage = (typeof VANTAGES)[number];

export const IMPORT_STATES = [
  'queued',
  'running',
  'done',
  'failed',
  'cancelled',
  'undoing',
  'undone',
] as const;
export type ImportState = (typeof IMPORT_STATES)[number];

/** An import can be undone for at least so long. */
export const UNDO_DAYS = 30;

/** How much of a file's beginning is needed to tell its format. */
export const DETECTION_BYTES = 256 * 1024;

/** Why a bare list is refused. The Data page puts the question in place of this text. */
export const UNCLEAR_LIST =
  'Are these threats, or your own hosts? Nothing in the file says. Give `--format indicator-list` ' +
  'for threats or `--format subfinder` for your own hosts (`format=` in the API).';
