/** The kind of the document that a direct question leaves under a name. */
export const RESOLUTION = 'dns-resolution';

/**
 * All that a name had, by record type, when it was resolved. Unlike a log, this shows absence: a
 * type with an empty list was asked for and had no record. One that is left out was not asked for.
 */
export type Resolution = Record<string, string[]>;
