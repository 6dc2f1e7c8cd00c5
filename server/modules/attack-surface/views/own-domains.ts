import type { Output } from '#contract/routes.ts';
import type { OwnDomain, OwnHost, startRoutes } from '#contract/routes/attack-surface/start.ts';
import { OWN_SURFACE } from '#contract/terms/findings.ts';
import { readCertificateEvidence } from '#server/modules/attack-surface/evaluation/certificate-evidence.ts';
import { readNameEvidence } from '#server/modules/attack-surface/evaluation/name-evidence.ts';
import { Observations } from '#server/modules/attack-surface/evaluation/observations.ts';
import { readScanEvidence } from '#server/modules/attack-surface/evaluation/scan-evidence.ts';
import type { Seen } from '#server/modules/attack-surface/insights/evidence.ts';
import type { SurfaceAsset } from '#server/modules/attack-surface/tables.ts';
import { readCurrentByKey } from '#server/modules/whois/read.ts';
import { countRows, oneOf } from '#server/platform/db/sql.ts';
import { isoOrNull } from '#server/platform/http/wire.ts';
import type { Handlers } from '#server/platform/module.ts';
import type { Services } from '#server/platform/services.ts';
import { keyText } from '#server/records/keys.ts';
import { visibleSources } from '#server/store/sources/sources.ts';

const MOST_SHOWN = 10;
/** The insights that judge each record. */
const MAIL_INSIGHTS = { spf: { missing: 701, weak: 702 }, dmarc: { missing: 703, weak: 704 } };

const stillHolds = ({ endedAt }: Seen): boolean => endedAt === null;

async function describeDomains(
  services: Services,
  observations: Observations,
  domains: (SurfaceAsset & { checks: string })[],
): Promise<OwnDomain[]> {
  const keys = domains.map(({ key }) => key);
  const evidenceOf = await readNameEvidence(observations, keys);
  const current = await readCurrentByKey(observations, keys);
  // Whatever people decided of a finding, the record is as it is.
  const flaws = await services.workspace
    .selectFrom('findings')
    .select(['assetId', 'insight'])
    .where(
      oneOf(
        'assetId',
        domains.map(({ id }) => id),
      ),
    )
    .where(oneOf('insight', Object.values(MAIL_INSIGHTS).flatMap(Object.values)))
    .where('endedAt', 'is', null)
    .execute();

  return domains.map(({ id, key, name, checks }) => {
    function judge({ missing, weak }: typeof MAIL_INSIGHTS.spf): OwnDomain['spf'] {
      const found = flaws.filter(({ assetId }) => assetId === id).map(({ insight }) => insight);
      if (found.includes(missing)) return 'missing';
      if (found.includes(weak)) return 'weak';
      return checks.split(',').includes(String(weak)) ? 'strict' : null;
    }
    const state = current.get(key)?.state;
    return {
      name,
      registered: state ? state === 'registered' : null,
      expiresAt: isoOrNull(evidenceOf(key).registrations.find(stillHolds)?.expires),
      spf: judge(MAIL_INSIGHTS.spf),
      dmarc: judge(MAIL_INSIGHTS.dmarc),
    };
  });
}

async function describeHosts(
  observations: Observations,
  hosts: SurfaceAsset[],
): Promise<OwnHost[]> {
  const keys = hosts.map(({ key }) => key);
  const evidenceOf = await readNameEvidence(observations, keys);
  const targets = hosts.map(({ key, name }) => ({
    key,
    name,
    addresses: evidenceOf(key).addresses,
  }));
  const scans = await readScanEvidence(observations, targets);
  const certificatesOf = await readCertificateEvidence(observations, keys);

  return targets.map((target) => {
    const { components, coverage } = scans.of(target, () => false);
    const software = components
      .filter(stillHolds)
      .map(({ label, release }) => (release ? `${label} ${release}` : label));
    const [first] = certificatesOf(target.key, coverage, [])
      .filter(stillHolds)
      .map(({ certificate }) => certificate)
      .sort((a, b) => (a.notAfter ?? Infinity) - (b.notAfter ?? Infinity));
    const issuer = first?.issuer.OrganizationName?.[0] ?? first?.issuer.CommonName?.[0] ?? null;
    return {
      name: target.name,
      addresses: target.addresses.map(keyText),
      certificate: first ? { issuer, expiresAt: isoOrNull(first.notAfter) } : null,
      software: [...new Set(software)],
    };
  });
}

/** The first domains, and the hosts of which most is known, from the evidence that findings rest on. */
async function describeOwnDomains(
  services: Services,
  tenantId: number,
): Promise<Output<'GET /api/v1/attack-surface/domains'>> {
  const { workspace, sightings } = services;
  const observations = new Observations(sightings, (await visibleSources(workspace, tenantId)).all);
  const names = workspace
    .selectFrom('surfaceAssets')
    .where((where) => where.and({ tenantId, vendorId: OWN_SURFACE }))
    .where('type', 'in', ['DOMAIN', 'HOST'])
    .where('name', 'not like', '*%');
  const registered = names.where('type', '=', 'DOMAIN');

  const domains = await registered.selectAll().orderBy('id').limit(MOST_SHOWN).execute();
  const hosts = await names
    .selectAll()
    .orderBy((order) => order('scannedAt', 'is', null))
    .orderBy((order) => order('evidenceAt', 'is', null))
    .orderBy('key')
    .limit(MOST_SHOWN)
    .execute();
  return {
    domains: {
      total: await countRows(registered),
      results: await describeDomains(services, observations, domains),
    },
    hosts: { total: await countRows(names), results: await describeHosts(observations, hosts) },
  };
}

export const ownDomainHandlers = {
  'GET /api/v1/attack-surface/domains': ({ services, caller }) =>
    describeOwnDomains(services, caller.tenantId),
} satisfies Partial<Handlers<typeof startRoutes>>;
