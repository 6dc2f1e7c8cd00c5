// Decides, before a handler starts, whether its request would hold up the main thread.
import { type Kysely, sql } from 'kysely';
import type { RouteName } from '#contract/routes.ts';
import type { JsonObject } from '#server/lib/json.ts';
import type { ReferenceTables, WorkspaceTables } from '#server/platform/db/tables.ts';
import type { Services } from '#server/platform/services.ts';

/** Building this many records takes some tens of milliseconds. */
export const MOST_ROWS_ON_MAIN_THREAD = 2000;
const MOST_ITEMS_ON_MAIN_THREAD = 1000;

/** Routes that run in the pool once one of the tables is large, or always if none is named. */
export interface HeavyRoutes {
  routes: readonly RouteName[];
  workspace?: readonly (keyof WorkspaceTables)[];
  reference?: readonly (keyof ReferenceTables)[];
  /** Only for such inputs. */
  when?(input: JsonObject): boolean;
}

/** The routes of some handlers that change nothing. */
export function readsOf(handlers: Partial<Record<RouteName, unknown>>): RouteName[] {
  return (Object.keys(handlers) as RouteName[]).filter((route) => route.startsWith('GET '));
}

/** A large page or a large bulk call. */
export function asksForMuch(input: JsonObject): boolean {
  if (Number(input.size) > MOST_ROWS_ON_MAIN_THREAD) return true;
  return Object.values(input).some(
    (field) => Array.isArray(field) && field.length > MOST_ITEMS_ON_MAIN_THREAD,
  );
}

/** For pages whose every row needs a stored document. */
export function asksForManyDocuments({ size }: JsonObject): boolean {
  return Number(size) > MOST_ITEMS_ON_MAIN_THREAD;
}

async function isAnyLarge<Tables>(db: Kysely<Tables>, tables: readonly string[] = []) {
  const offset = sql.lit(MOST_ROWS_ON_MAIN_THREAD);
  for (const table of tables) {
    const { rows } = await sql`select 1 from ${sql.table(table)} limit 1 offset ${offset}`.execute(
      db,
    );
    if (rows.length > 0) return true;
  }
  return false;
}

export async function isHeavy(
  { workspace, reference, when }: HeavyRoutes,
  services: Services,
  input: JsonObject,
): Promise<boolean> {
  if (when && !when(input)) return false;
  if (!workspace && !reference) return true;
  return (
    (await isAnyLarge(services.workspace, workspace)) || isAnyLarge(services.reference, reference)
  );
}
