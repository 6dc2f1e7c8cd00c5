import { pages } from '#contract/pages.ts';
import { listEffect } from '#server/modules/data/effects.ts';
import type { Module } from '#server/platform/module.ts';

export const effectsOf: Module['effectsOf'] = async ({ workspace }, { tenantId, start, end }) => {
  const changes = [
    ['raised', 'raisedAt'],
    ['closed', 'closedAt'],
  ] as const;
  const findings = workspace
    .selectFrom('findings')
    .innerJoin('surfaceAssets as asset', 'asset.id', 'findings.assetId')
    .select(['asset.name', 'asset.vendorId', 'title', 'cve'])
    .where('findings.tenantId', '=', tenantId)
    .orderBy('findings.id');
  return Promise.all(
    changes.map(([change, time]) =>
      listEffect(
        { change, what: 'finding' },
        findings.where((where) => where.between(time, start, end)),
        ({ name, vendorId, title, cve }) => ({
          label: `${name}: ${cve ?? title}`,
          link: pages.assetFindings(name, vendorId || undefined),
        }),
      ),
    ),
  );
};
