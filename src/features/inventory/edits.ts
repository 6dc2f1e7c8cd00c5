import type { Input } from '#contract/routes.ts';
import type { AssetRecord } from '#contract/routes/attack-surface/asset-record.ts';
import type { AssetFilter, AssetState, RemovedState } from '#contract/terms/inventory.ts';

type Update = Input<'POST /v1/globalinventory/update'>;

export function exactly(assets: readonly AssetRecord[]): AssetFilter {
  return { name: 'uuid', operator: 'IN', value: assets.map(({ uuid }) => uuid) };
}

/** The assets all belong to one inventory. */
export function stateChange(
  assets: readonly AssetRecord[],
  state: AssetState | RemovedState,
): Update {
  return {
    vendor: assets[0]?.vendor,
    query: exactly(assets),
    properties: [{ name: 'state', value: state }],
  };
}

/** Puts an asset back as it was, so that a decision taken back no longer binds discovery. */
export function restoration(asset: AssetRecord): Update {
  return {
    ...stateChange([asset], asset.state),
    properties: [
      { name: 'state', value: asset.state },
      { name: 'decided', value: asset.decided },
    ],
  };
}

/** One value a line, or several between commas or spaces. An organization's name keeps its line. */
export function splitValues(text: string): string[] {
  const lines = text.split('\n').map((line) => line.trim());
  return lines
    .flatMap((line) => (/^org\w*:/i.test(line) ? line : line.split(/[\s,;]+/)))
    .filter(Boolean);
}
