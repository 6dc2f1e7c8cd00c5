import { FINDING_STATUSES } from '#contract/terms/findings.ts';
import { supportDates } from '#testing/cve-files.ts';
import { raisedFindings } from './raised.ts';

let tenants = 0;

/** A new tenant, after these steps: each is a file to import, or a list of seeds. */
export async function newTenant(instance, steps) {
  const user = await instance.addUser(`lead@${++tenants}.example`, 'admin', `Tenant ${tenants}`);
  async function take(...more) {
    for (const step of more) {
      if (Array.isArray(step)) await user.call('POST /api/v1/inventory/seeds', { values: step });
      else await user.upload(step);
      await instance.settled();
    }
  }
  const findings = async (input = {}) =>
    (
      await user.call('GET /api/v1/attack-surface/findings', {
        status: FINDING_STATUSES,
        sort: 'asset',
        order: 'asc',
        ...input,
      })
    ).results;
  const statuses = async () =>
    (await findings()).map((each) => `${each.asset.name} ${each.status}`);
  const decide = async (asset, decision) => {
    const [{ id }] = await findings({ asset });
    return user.call('POST /api/v1/attack-surface/triage', {
      targets: [{ finding: id }],
      ...decision,
    });
  };
  const raised = async () =>
    (await raisedFindings(instance.services.workspace, 0, 1000))
      .filter(({ tenantId }) => tenantId === user.caller.tenantId)
      .map(({ assetName, reason }) => `${assetName} ${reason}`);
  // So that the usual test server raises only its CVE, and no end-of-life finding.
  await user.upload(supportDates('f5:nginx', { 1: null }));
  await take(...steps);
  return { ...user, take, findings, statuses, decide, raised };
}
