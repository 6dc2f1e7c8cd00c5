export const SOURCE_KINDS = ['sensor', 'scan', 'provider', 'feed'] as const;
export type SourceKind = (typeof SOURCE_KINDS)[number];

/** Holds the articles that an organization writes. They are not imported, so not counted as records. */
export const TEAM_SOURCE = 'team';

/** Where the observer stood: inside our network, or on the internet. */
export const VANTAGES = ['inside', 'outside'] as const;
export type Vantage = (typeof VANTAGES)[number];

export const IMPORT_STATES = ['queued', 'running', 'done', 'failed', 'cancelled'] as const;
export type ImportState = (typeof IMPORT_STATES)[number];

/** How much of a file's beginning is needed to tell its format. */
export const DETECTION_BYTES = 256 * 1024;
