import { groupBy } from '#server/lib/group-by.ts';
import { describeTargets } from '#server/platform/auth/audit.ts';
import type { Caller } from '#server/platform/auth/caller.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { AppError } from '#server/platform/errors.ts';
import { noteActivity } from './activity.ts';
import type { Artifact } from './artifacts.ts';

/** What became of one item of a bulk call. */
export type Outcome<Item> = Item | AppError;

/** Applies a step to each item that has not failed yet. A refusal fails that item alone. */
export function attemptEach<Item, Result>(
  items: readonly Outcome<Item>[],
  step: (item: Item) => Result,
): Outcome<Result>[] {
  return items.map((item) => {
    try {
      return item instanceof AppError ? item : step(item);
    } catch (error) {
      if (error instanceof AppError) return error;
      throw error;
    }
  });
}

export function successes<Item>(outcomes: readonly Outcome<Item>[]): Item[] {
  return outcomes.filter((outcome): outcome is Item => !(outcome instanceof AppError));
}

/** The result of a bulk call of one item, or its failure thrown. */
export function onlyOutcome<Item>([outcome]: readonly Outcome<Item>[]): Item {
  if (outcome === undefined) throw new Error('A call of one item had no outcome');
  if (outcome instanceof AppError) throw outcome;
  return outcome;
}

/** One line of activity in each project that holds any of these artifacts. */
export async function noteArtifacts(
  db: WorkspaceDb,
  caller: Caller,
  artifacts: readonly Artifact[],
  action: string,
  summarise: (names: string) => string,
): Promise<void> {
  for (const [project, held] of groupBy(artifacts, (artifact) => artifact.project)) {
    const names = describeTargets(held.map(({ query }) => query.slice(0, 253)));
    await noteActivity(db, caller, project, action, summarise(names));
  }
}
