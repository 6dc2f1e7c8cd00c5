import { type RawBuilder, sql } from 'kysely';
import {
  QUOTA_LABELS,
  QUOTA_NAMES,
  QUOTA_SCOPES,
  type QuotaAmounts,
  type QuotaName,
  type QuotaScope,
} from '#contract/terms/quotas.ts';
import { toDay } from '#contract/time.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { AppError } from '#server/platform/errors.ts';

declare module '#server/platform/db/tables.ts' {
  interface WorkspaceTables {
    /** Only the limits that the operator has set. */
    quotaLimits: { tenantId: number; scope: QuotaScope; name: QuotaName; value: number };
  }
}

export type ByScope = Record<QuotaScope, QuotaAmounts>;

export interface QuotaHolder {
  tenantId: number;
  /** Null to count for the organization alone. */
  userId: number | null;
}

const USER_DEFAULTS: QuotaAmounts = {
  search_web: 100_000,
  search_api: 10_000_000,
  projects_private: 10_000,
  projects_public: 10_000,
  basic_monitors: 100_000,
  keyword_monitors: 1000,
};
const ORGANIZATION_FACTOR = 10;

function amounts(amountOf: (name: QuotaName) => number): QuotaAmounts {
  return Object.fromEntries(QUOTA_NAMES.map((name) => [name, amountOf(name)])) as QuotaAmounts;
}

/** Lookups are counted by calendar month, UTC. */
export function quotaPeriod(now = Date.now()): { start: number; end: number } {
  const date = new Date(now);
  const [year, month] = [date.getUTCFullYear(), date.getUTCMonth()];
  return { start: Date.UTC(year, month), end: Date.UTC(year, month + 1) };
}

export async function loadLimits(db: WorkspaceDb, tenantId: number): Promise<ByScope> {
  const limits = {
    user: { ...USER_DEFAULTS },
    organization: amounts((name) => USER_DEFAULTS[name] * ORGANIZATION_FACTOR),
  };
  const chosen = db.selectFrom('quotaLimits').selectAll().where('tenantId', '=', tenantId);
  for (const { scope, name, value } of await chosen.execute()) limits[scope][name] = value;
  return limits;
}

export async function setLimit(
  db: WorkspaceDb,
  limit: { tenantId: number; scope: QuotaScope; name: QuotaName; value: number },
): Promise<void> {
  await db.replaceInto('quotaLimits').values(limit).execute();
}

/** A query that yields rows of a quota's `name`, a `userId` and a `count`. */
export type QuotaUse = (tenantId: number) => RawBuilder<unknown>;

/** Stored use only: see `SearchMeter` for the lookups of the last second. */
export async function loadCounts(
  db: WorkspaceDb,
  { tenantId, userId }: QuotaHolder,
  uses: readonly QuotaUse[],
): Promise<ByScope> {
  const used = sql.join(
    uses.map((use) => use(tenantId)),
    sql` union all `,
  );
  const { rows } = await sql<{ name: QuotaName } & Record<QuotaScope, number>>`
    select name, sum(count) as organization, sum(iif(userId = ${userId}, count, 0)) as user
    from (${used}) group by name`.execute(db);
  const within = (scope: QuotaScope): QuotaAmounts =>
    amounts((name) => rows.find((row) => row.name === name)?.[scope] ?? 0);
  return { user: within('user'), organization: within('organization') };
}

/** Existing clients look for the opening words. */
function exceeded(name: QuotaName, scope: QuotaScope, limit: number): AppError {
  const holder = scope === 'user' ? 'your' : 'your organization’s';
  const fact =
    `Quota exceeded for operation ${name}: ${holder} limit for ` +
    `"${QUOTA_LABELS[name]}" is ${limit.toLocaleString('en')}.`;
  if (!name.startsWith('search_')) {
    return new AppError('too_many_requests', `${fact} The operator can raise it.`);
  }
  const { end } = quotaPeriod();
  const advice = `It resets on ${toDay(end)}, and the operator can raise it.`;
  const retryAfterSeconds = Math.ceil((end - Date.now()) / 1000);
  return new AppError('too_many_requests', `${fact} ${advice}`, { retryAfterSeconds });
}

/** What a user may still use, counted down in memory during one call. */
export class Allowance {
  constructor(
    readonly counts: ByScope,
    readonly limits: ByScope,
  ) {}

  /** The scope whose limit has been reached, if either has. */
  spentScope(name: QuotaName): QuotaScope | undefined {
    return QUOTA_SCOPES.find((scope) => this.counts[scope][name] >= this.limits[scope][name]);
  }

  /** Counts one use, or throws the 429. */
  take(name: QuotaName): void {
    const spent = this.spentScope(name);
    if (spent) throw exceeded(name, spent, this.limits[spent][name]);
    for (const scope of QUOTA_SCOPES) this.counts[scope][name]++;
  }
}

/** Load it in the transaction that uses it. */
export async function loadAllowance(
  db: WorkspaceDb,
  holder: QuotaHolder,
  uses: readonly QuotaUse[],
): Promise<Allowance> {
  return new Allowance(await loadCounts(db, holder, uses), await loadLimits(db, holder.tenantId));
}
