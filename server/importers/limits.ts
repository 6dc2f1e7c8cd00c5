import { GIB, MIB } from '#server/lib/sizes.ts';

/** Each is far above what real files need. `docs/reference/records.md` states them for users. */
export const LIMITS = {
  uploadBytes: 20 * GIB,
  expandedBytes: 200 * GIB,
  /** Logs shrink about 30 times and bombs about 1,000 times. Checked past `expansionGraceBytes`. */
  expansionRatio: 500,
  expansionGraceBytes: 64 * MIB,
  archiveFiles: 1_000_000,
  lineLength: 16 * MIB,
  /** A file, or one JSON value in it, that has to be held in memory whole. */
  documentBytes: 64 * MIB,
  nesting: 200,
};
