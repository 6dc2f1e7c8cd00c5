import type { Output } from '#contract/routes.ts';
import type { liveRoutes } from '#contract/routes/data/live.ts';
import { CONTACT_LABELS } from '#contract/terms/live.ts';
import { DAY_MS } from '#contract/time.ts';
import { audit } from '#server/platform/auth/audit.ts';
import { contains } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { notFound } from '#server/platform/errors.ts';
import { pageInMemory, pageOfLog } from '#server/platform/http/paging.ts';
import { isoOrNull } from '#server/platform/http/wire.ts';
import type { Handlers } from '#server/platform/module.ts';
import type { Services } from '#server/platform/services.ts';
import { feeds } from '#server/providers/feeds/registry.ts';
import { needsNoAccount, saveSource } from './catalogue.ts';
import { requestSweep } from './discovery.ts';
import { queueDueUpdates } from './feeds/updates.ts';
import { PRIORITIES } from './requests.ts';

const CALLS_JUDGED = 6;
const SEARCHED = ['service', 'destination', 'subject', 'reason', 'detail'];

/** The latest calls went to several parties, and none of them could be reached. */
async function hasNoNetwork(db: WorkspaceDb, tenantId: number): Promise<boolean> {
  const calls = await db
    .selectFrom('outboundLog')
    .select(['destination', 'outcome'])
    .where('tenantId', '=', tenantId)
    .where('at', '>', Date.now() - DAY_MS)
    .where('party', 'in', ['provider', 'feed'])
    .where('outcome', 'not in', ['started', 'refused'])
    .orderBy('at', 'desc')
    .limit(CALLS_JUDGED)
    .execute();
  const areAllLost = calls.every(
    ({ outcome }) => outcome === 'unreachable' || outcome === 'timeout',
  );
  return areAllLost && new Set(calls.map(({ destination }) => destination)).size > 1;
}

async function describeContact(
  { workspace, config }: Services,
  tenantId: number,
): Promise<Output<'GET /api/v1/contact'>> {
  const choice = await workspace
    .selectFrom('contactChoices')
    .selectAll()
    .where('tenantId', '=', tenantId)
    .executeTakeFirst();
  const isReachingOut = !config.offline && choice !== undefined && choice.level !== 'stored';
  return {
    level: choice?.level ?? null,
    chosenBy: choice?.chosenBy ?? null,
    chosenAt: isoOrNull(choice?.chosenAt),
    offline: config.offline,
    noNetwork: isReachingOut && (await hasNoNetwork(workspace, tenantId)),
  };
}

export const contactHandlers = {
  'GET /api/v1/contact': ({ services, caller }) => describeContact(services, caller.tenantId),

  async 'PUT /api/v1/contact'({ services, caller, input }) {
    const { tenantId, username: chosenBy } = caller;
    const { level } = input;
    const switchedOn = input.feeds && level !== 'stored' ? feeds.filter(needsNoAccount) : [];
    await services.workspace.transaction().execute(async (trx) => {
      const choice = { tenantId, level, chosenBy, chosenAt: Date.now() };
      await trx.replaceInto('contactChoices').values(choice).execute();
      for (const { name } of switchedOn) await saveSource(trx, { tenantId, name }, { enabled: 1 });
      await requestSweep(trx, tenantId);
      await audit(trx, caller, { action: 'contact.choose', target: CONTACT_LABELS[level] });
    });
    await queueDueUpdates(services);
    return describeContact(services, tenantId);
  },

  async 'GET /api/v1/contact/vendors'({ services, caller, input }) {
    const rows = await services.workspace
      .selectFrom('vendors')
      .leftJoin('touchedVendors', 'vendorId', 'id')
      .select(['id', 'name', 'vendorId'])
      .where('vendors.tenantId', '=', caller.tenantId)
      .execute();
    const vendors = rows.map(({ id, name, vendorId }) => ({ id, name, touch: vendorId !== null }));
    return pageInMemory(vendors, input, ({ name }) => [name]);
  },

  async 'PUT /api/v1/contact/vendors/:id'({ services, caller, input: { id, touch } }) {
    const { tenantId } = caller;
    await services.workspace.transaction().execute(async (trx) => {
      const vendor = await trx
        .selectFrom('vendors')
        .select('name')
        .where((where) => where.and({ id, tenantId }))
        .executeTakeFirst();
      if (!vendor) throw notFound('The vendor');
      await trx.deleteFrom('touchedVendors').where('vendorId', '=', id).execute();
      if (touch) {
        await trx.insertInto('touchedVendors').values({ vendorId: id, tenantId }).execute();
      }
      // The sweep queues again whatever is still allowed.
      await trx
        .deleteFrom('answers')
        .where((where) => where.and({ tenantId, priority: PRIORITIES.discovery }))
        .where('dueAt', 'is not', null)
        .execute();
      await requestSweep(trx, tenantId);
      const detail = touch ? 'May be touched' : 'May not be touched';
      await audit(trx, caller, { action: 'vendor.touch', target: vendor.name, detail });
    });
    return { success: true };
  },

  async 'GET /api/v1/outbound-log'({ services, caller, input }) {
    const { party, outcome, filter, page, size, order } = input;
    let calls = services.workspace
      .selectFrom('outboundLog')
      .where((where) => where.and({ tenantId: caller.tenantId, party, outcome }));
    if (filter) {
      calls = calls.where((where) => where.or(SEARCHED.map((column) => contains(column, filter))));
    }
    return pageOfLog(calls.selectAll(), { page, size, order });
  },
} satisfies Partial<Handlers<typeof liveRoutes>>;
