import type { Generated } from 'kysely';
import type { SourceKind, Vantage } from '#contract/terms/sources.ts';
import type { Bit } from '#server/platform/db/sql.ts';

export interface SourcesTable {
  id: Generated<number>;
  tenantId: number;
  name: string;
  kind: SourceKind;
  vantage: Vantage;
  shared: Bit;
  demo: Bit;
  contacts: Generated<Bit>;
  retentionDays: number | null;
  /** A `SourceReading`, as JSON. */
  reading: Generated<string>;
  removing: Generated<Bit>;
  createdAt: number;
}

declare module '#server/platform/db/tables.ts' {
  interface WorkspaceTables {
    sources: SourcesTable;
  }
}
