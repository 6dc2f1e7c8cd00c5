import { sql } from 'kysely';
import type { QuotaAmounts, QuotaScope } from '#contract/terms/quotas.ts';
import { DAY_MS } from '#contract/time.ts';
import { Allowance, loadAllowance, quotaPeriod } from '#server/modules/quotas/quotas.ts';
import type { Caller } from '#server/platform/auth/caller.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { untilWrite } from '#server/platform/db/until-write.ts';
import { logError } from '#server/platform/log.ts';
import type { Lookup } from '#server/platform/module.ts';
import { perInstance, type Services } from '#server/platform/services.ts';
import { searchesOf } from './quota-uses.ts';
import type { SearchSource } from './tables.ts';
import { normalFocus, onlyLabels, webLookupOf } from './web-lookup.ts';

const WRITE_DELAY_MS = 1000;
/** A dashboard lookup is over once nothing has asked about its value for this long. */
const VISIT_MS = 15 * 60_000;
/** Of a bulk lookup, the history lists this many values. */
const LISTED_VALUES = 20;
const HISTORY_MS = 90 * DAY_MS;

interface Search {
  tenantId: number;
  userId: number;
  source: SearchSource;
  focus: string[];
  context: string;
  /** How many values it was about, of which `focus` lists the first. */
  size: number;
  at: number;
}

async function storeSearches(db: WorkspaceDb, searches: readonly Search[]): Promise<void> {
  // As JSON, in two statements: a script can make thousands of lookups a second.
  const batch = sql`(select value as search from jsonb_each(${JSON.stringify(searches)}))`;
  await sql`
    insert into searchUsage (tenantId, userId, source, day, demo, count)
    select search ->> 'tenantId', search ->> 'userId', search ->> 'source',
      (search ->> 'at') / ${sql.lit(DAY_MS)}, 0, count(*)
    from ${batch} group by 1, 2, 3, 4
    on conflict do update set count = count + excluded.count`.execute(db);
  const { numAffectedRows: listed = 0n } = await sql`
    insert into searchHistory (tenantId, userId, source, focus, context, size, demo, at)
    select search ->> 'tenantId', search ->> 'userId', search ->> 'source', focus.value,
      search ->> 'context', search ->> 'size', 0, search ->> 'at'
    from ${batch}, json_each(search, '$.focus') as focus`.execute(db);
  for (const tenantId of new Set(searches.map((search) => search.tenantId))) {
    const expired = db.selectFrom('searchHistory').select('id').where('tenantId', '=', tenantId);
    const some = expired.where('at', '<', Date.now() - HISTORY_MS).limit(Number(listed) + 1000);
    await db.deleteFrom('searchHistory').where('id', 'in', some).execute();
  }
}

function countersOf(
  { tenantId, userId }: Caller,
  source: SearchSource,
): Record<QuotaScope, string> {
  return { user: `user ${userId} ${source}`, organization: `tenant ${tenantId} ${source}` };
}

/** Counts lookups against their quotas at once, and stores them in batches a second apart. */
class SearchMeter {
  private unstored: Search[] = [];
  private readonly unstoredCounts = new Map<string, number>();
  private readonly visits = new Map<string, number>();
  private turn: Promise<unknown> = Promise.resolve();
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly db: WorkspaceDb) {}

  /** Throws the 429 if the quota is spent. A refused lookup is not counted. */
  count(caller: Caller, lookup: Lookup): Promise<void> {
    if (caller.via === 'key') {
      const context = lookup.route.replace(/^\w+ /, '');
      return this.inTurn(() => this.admit(caller, 'api', { focus: lookup.focus, context }));
    }
    const subject = webLookupOf(lookup);
    const visit = `${caller.userId} ${subject.identity}`;
    return this.inTurn(async () => {
      this.endOldVisits();
      const isUnderWay = this.visits.delete(visit);
      // Labels cost nothing, but a spent quota refuses them too.
      if (!isUnderWay && onlyLabels(lookup)) return this.requireAllowance(caller, 'web');
      if (!isUnderWay) await this.admit(caller, 'web', subject);
      this.visits.set(visit, Date.now());
    });
  }

  /** Stores what waits. If the disk is full it goes on waiting, and lookups still work. */
  flush(): Promise<void> {
    return this.inTurn(async () => {
      clearTimeout(this.timer);
      this.timer = undefined;
      if (this.unstored.length === 0) return;
      await this.db.transaction().execute((db) => storeSearches(db, this.unstored));
      this.unstored = [];
      this.unstoredCounts.clear();
    }).catch((error) => logError('Lookups were not recorded', error));
  }

  /** One at a time, so that no lookup is seen both stored and waiting, or as neither. */
  private inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.turn.then(work);
    this.turn = done.catch(() => undefined);
    return done;
  }

  /** The map is in the order of last use. */
  private endOldVisits(): void {
    for (const [visit, lastCall] of this.visits) {
      if (Date.now() - lastCall < VISIT_MS) break;
      this.visits.delete(visit);
    }
  }

  private async requireAllowance(caller: Caller, source: SearchSource): Promise<void> {
    const { tenantId, userId } = caller;
    const name = `search_${source}` as const;
    const stored = await untilWrite(this.db, `allowance ${userId} ${quotaPeriod().start}`, () =>
      loadAllowance(this.db, { tenantId, userId }, [searchesOf]),
    );
    const counters = countersOf(caller, source);
    const countOf = (scope: QuotaScope): QuotaAmounts => ({
      ...stored.counts[scope],
      [name]: stored.counts[scope][name] + (this.unstoredCounts.get(counters[scope]) ?? 0),
    });
    const allowance = new Allowance(
      { user: countOf('user'), organization: countOf('organization') },
      stored.limits,
    );
    allowance.take(name);
  }

  private async admit(
    caller: Caller,
    source: SearchSource,
    { focus, context }: Pick<Search, 'focus' | 'context'>,
  ): Promise<void> {
    const { tenantId, userId } = caller;
    await this.requireAllowance(caller, source);
    for (const counter of Object.values(countersOf(caller, source))) {
      this.unstoredCounts.set(counter, (this.unstoredCounts.get(counter) ?? 0) + 1);
    }

    const listed = focus.slice(0, LISTED_VALUES).map(normalFocus);
    const search = { tenantId, userId, source, context, focus: listed, size: focus.length };
    this.unstored.push({ ...search, at: Date.now() });
    this.timer ??= setTimeout(() => void this.flush(), WRITE_DELAY_MS).unref();
  }
}

export const searchMeterOf = perInstance(({ workspace }) => new SearchMeter(workspace));

/** The workspace database, once the lookups of the last second are in it. */
export async function withSearchesStored(services: Services): Promise<WorkspaceDb> {
  await searchMeterOf(services).flush();
  return services.workspace;
}
