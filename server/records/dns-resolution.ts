/** The kind of the document that a direct question leaves under a name. */
export const RESOLUTION = 'dns-resolution';

/**
 * All that a name had, by record type, when it was resolved. Unlike a log, this shows absence: a
 * type with an empty list was asked for and had no record. One that is left out was not asked for.
 */
export type Resolution = Record<string, string[]>;

/**
 * The kind of the document that holds a DNS record whose dates 0.1.0 lost. Its body is the fact,
 * and it is stored under both of the fact's keys.
 */
export const UNDATED_DNS = 'undated-dns';
