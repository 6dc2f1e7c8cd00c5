import type { Output } from '#contract/routes.ts';
import type { LiveSourceRecord } from '#contract/routes/data/live.ts';
import type { SourceKind } from '#contract/terms/sources.ts';
import { sourceRecords } from '#server/modules/live/health.ts';
import type { Caller } from '#server/platform/auth/caller.ts';
import type { Services } from '#server/platform/services.ts';
import { providers } from '#server/providers/registry.ts';
import { type Source, visibleSources } from '#server/store/sources/sources.ts';

type AccountSource = Output<'GET /pt/v2/account/sources'>['sources'][number];

const DESCRIPTIONS: Record<SourceKind, string> = {
  sensor: 'Observed by a sensor and imported',
  scan: 'Imported from a scan',
  provider: 'Obtained from an outside service',
  feed: 'Published by others',
};

function toAccountSource({ name, kind }: Pick<Source, 'name' | 'kind'>): AccountSource {
  return {
    source: name,
    label: name,
    description: DESCRIPTIONS[kind],
    type: [kind],
    active: true,
    access: ['free'],
    website: '',
    controllable: false,
    authRequired: false,
    auth: false,
    authMethod: { apiKey: '' },
    configuration: {},
    org_configuration: null,
  };
}

function fromProvider(provider: LiveSourceRecord): AccountSource {
  const { name, label, description, website, health, key } = provider;
  const topics = providers.find((each) => each.name === name)?.topics ?? [];
  return {
    ...toAccountSource({ name, kind: 'provider' }),
    label,
    description,
    website: website ?? '',
    type: topics.map((topic) => (topic === 'dns' ? 'pdns' : topic)),
    active: !['off', 'needs-key', 'held'].includes(health),
    controllable: true,
    authRequired: key?.required ?? false,
    auth: key?.saved ?? false,
  };
}

/** The sources that hold data, and then every provider, whether or not it has been asked yet. */
export async function accountSources(services: Services, caller: Caller): Promise<AccountSource[]> {
  const askable = (await sourceRecords(services, caller)).filter(
    ({ kind }) => kind === 'provider' || kind === 'target',
  );
  const stored = (await visibleSources(services.workspace, caller.tenantId)).all.filter(
    ({ name }) => !askable.some((provider) => provider.name === name.toLowerCase()),
  );
  return [...stored.map(toAccountSource), ...askable.map(fromProvider)];
}
