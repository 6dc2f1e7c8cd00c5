import type { Output } from '#contract/routes.ts';
import type { SourceKind } from '#contract/sources.ts';
import type { Source } from '#server/modules/data/sources.ts';

export type AccountSource = Output<'GET /pt/v2/account/sources'>['sources'][number];

const DESCRIPTIONS: Record<SourceKind, string> = {
  sensor: 'Observed by a sensor and imported',
  scan: 'Imported from a scan',
  provider: 'Obtained from an outside service',
  feed: 'Published by others',
};

export function toAccountSource({ name, kind }: Source): AccountSource {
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
