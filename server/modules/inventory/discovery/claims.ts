import type { SeedType } from '#contract/terms/inventory.ts';
import { type Identity, idOf } from '#server/modules/inventory/identity.ts';
import { type Rule, RULES } from './rules.ts';
import { compareKeys, type Territory } from './territory.ts';

/** A reason for an asset to be listed. */
export interface Claim extends Identity {
  rule: Rule;
  parent: Identity<SeedType> | null;
  detail?: string;
  /** What was being examined. Examining it again makes or withdraws the claim. */
  origin: string;
}

const RANKS = new Map(Object.keys(RULES).map((rule, index) => [rule, index]));

/** A total order, strongest first, so that the reason shown never depends on what came first. */
export function compareClaims(a: Claim, b: Claim): number {
  return (
    (RANKS.get(a.rule) ?? 0) - (RANKS.get(b.rule) ?? 0) ||
    compareKeys(a.parent?.key ?? '', b.parent?.key ?? '') ||
    compareKeys(a.detail ?? '', b.detail ?? '') ||
    compareKeys(a.origin, b.origin)
  );
}

/** The strongest claim to each asset, and all that was examined to find them. */
export class Claims {
  readonly best = new Map<string, Claim>();
  readonly examined = new Set<string>();

  constructor(private readonly territory: Territory) {}

  add(claim: Claim): void {
    if (claim.rule !== 'seed' && this.territory.excludes(claim)) return;
    const id = idOf(claim);
    const known = this.best.get(id);
    if (!known || compareClaims(claim, known) < 0) this.best.set(id, claim);
  }
}
