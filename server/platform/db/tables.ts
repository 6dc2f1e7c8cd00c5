import type { Kysely } from 'kysely';

// Each module adds its tables through `declare module`, beside the migration that creates them.

/** What people decide. */
export interface WorkspaceTables {}

/** What others publish. Every row belongs to a source. */
export interface ReferenceTables {}

/** A transaction is one too. */
export type WorkspaceDb = Kysely<WorkspaceTables>;
export type ReferenceDb = Kysely<ReferenceTables>;
