import { DAY_MS } from '#contract/time.ts';
import type { Identity } from '#server/modules/inventory/identity.ts';
import type { Asset } from '#server/modules/inventory/tables.ts';
import { keyText } from '#server/records/keys.ts';
import type { Claim } from './claims.ts';
import type { Observed } from './observe.ts';
import { RULES } from './rules.ts';

export type Reason = Pick<Asset, 'rule' | 'parentType' | 'parentKey' | 'detail' | 'origin'>;
export type Derived = Reason & Observed & Pick<Asset, 'state' | 'removedState'>;

/** An asset to bring up to date. A claim of `null` withdraws its reason, and none leaves it be. */
export interface Discovery extends Identity {
  claim?: Claim | null;
}

export interface Clock {
  now: number;
  archiveAfterDays: number | null;
}

const NO_PARENT = { parentType: null, parentKey: null, detail: '', origin: '' };

export function claimOf(asset: Identity & Reason): Claim {
  const { type, key, rule, parentType, parentKey, detail, origin } = asset;
  const parent = parentType && parentKey ? { type: parentType, key: parentKey } : null;
  return { type, key, rule, parent, detail, origin };
}

export function explain({ rule, parentKey, detail }: Reason): string {
  return RULES[rule].explain(parentKey ? keyText(parentKey) : '', detail);
}

function reasonOf({ rule, parent, detail = '', origin }: Claim): Reason {
  return { rule, parentType: parent?.type ?? null, parentKey: parent?.key ?? null, detail, origin };
}

function nextReason({ claim }: Discovery, stored: Asset | undefined): Reason | null {
  if (claim) return reasonOf(claim);
  if (!stored) return null;
  if (claim === undefined) return reasonOf(claimOf(stored));
  if (stored.decided) {
    return stored.rule === 'seed' ? { ...NO_PARENT, rule: 'added' } : reasonOf(claimOf(stored));
  }
  return stored.edited ? { ...NO_PARENT, rule: 'unlinked' } : null;
}

/** What discovery wants stored for an asset, or null if nothing speaks for it. */
export function derive(
  discovery: Discovery,
  stored: Asset | undefined,
  observed: Observed,
  clock: Clock,
): Derived | null {
  const reason = nextReason(discovery, stored);
  if (!reason) return null;
  if (stored?.decided) {
    return { ...reason, ...observed, state: stored.state, removedState: stored.removedState };
  }
  const cutoff = clock.now - (clock.archiveAfterDays ?? Infinity) * DAY_MS;
  const isStale = reason.rule !== 'seed' && (observed.lastSeen ?? Infinity) < cutoff;
  const { state } = RULES[reason.rule];
  return { ...reason, ...observed, state, removedState: isStale ? 'ARCHIVED' : null };
}

export function differs(stored: Asset | undefined, wanted: Derived | null): boolean {
  if (!stored || !wanted) return Boolean(stored) !== Boolean(wanted);
  return Object.entries(wanted).some(
    ([column, value]) => stored[column as keyof Derived] !== value,
  );
}
