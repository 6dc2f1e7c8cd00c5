import type { Output } from '#contract/routes.ts';
import type { liveRoutes } from '#contract/routes/data/live.ts';
import { CONTACT_LABELS } from '#contract/terms/live.ts';
import { findVendor, listVendors } from '#server/modules/inventory/vendors/vendors.ts';
import { audit } from '#server/platform/auth/audit.ts';
import { pageInMemory, pageOfLog } from '#server/platform/http/paging.ts';
import { isoOrNull } from '#server/platform/http/wire.ts';
import type { Handlers } from '#server/platform/module.ts';
import { hasNoNetwork, selectCalls } from '#server/platform/outbound/call-log.ts';
import { contactChoiceOf, saveContactChoice } from '#server/platform/outbound/contact.ts';
import type { Services } from '#server/platform/services.ts';
import { feeds } from '#server/providers/feeds/registry.ts';
import { needsNoAccount, saveSource } from './catalogue.ts';
import { requestSweep } from './discovery/sweep.ts';
import { queueDueUpdates } from './feeds/updates.ts';
import { PRIORITIES, touchedVendorIds } from './requests.ts';

async function describeContact(
  { workspace, config }: Services,
  tenantId: number,
): Promise<Output<'GET /api/v1/contact'>> {
  const choice = await contactChoiceOf(workspace, tenantId);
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
      await saveContactChoice(trx, { tenantId, level, chosenBy, chosenAt: Date.now() });
      for (const { name } of switchedOn) await saveSource(trx, { tenantId, name }, { enabled: 1 });
      await requestSweep(trx, tenantId);
      await audit(trx, caller, { action: 'contact.choose', target: CONTACT_LABELS[level] });
    });
    await queueDueUpdates(services);
    return describeContact(services, tenantId);
  },

  async 'GET /api/v1/contact/vendors'({ services, caller, input }) {
    const touched = await touchedVendorIds(services.workspace, caller.tenantId);
    const vendors = (await listVendors(services.workspace, caller.tenantId)).map(
      ({ id, name }) => ({ id, name, touch: touched.includes(id) }),
    );
    return pageInMemory(vendors, input, ({ name }) => [name]);
  },

  async 'PUT /api/v1/contact/vendors/:id'({ services, caller, input: { id, touch } }) {
    const { tenantId } = caller;
    await services.workspace.transaction().execute(async (trx) => {
      const vendor = await findVendor(trx, caller, id);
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
    return pageOfLog(selectCalls(services.workspace, caller.tenantId, input), input);
  },
} satisfies Partial<Handlers<typeof liveRoutes>>;
