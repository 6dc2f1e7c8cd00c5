// Apart from the schemas, so that the dashboard can have them without Zod.
export const MAX_PAGE_SIZE = 10_000;
export const MAX_BULK_ITEMS = 10_000;
/** How many imports one request can ask for by id. */
export const IMPORTS_A_POLL = 200;
