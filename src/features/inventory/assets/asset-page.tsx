import { Check, Pencil, Search, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useParams } from 'react-router';
import { pages } from '#contract/pages.ts';
import type { FullAssetRecord } from '#contract/routes/attack-surface/asset-record.ts';
import { useEdit, useRead } from '#src/api/hooks.ts';
import { useDenied } from '#src/api/session.ts';
import { Button, ButtonLink } from '#src/ui/controls/button.tsx';
import { LoadedPage, Page } from '#src/ui/layout/page.tsx';
import { Panel } from '#src/ui/layout/panel.tsx';
import { Tabs } from '#src/ui/layout/tabs.tsx';
import { useDialog } from '#src/ui/overlays/dialog-host.tsx';
import { revealHidden } from '#src/ui/text/format.ts';
import { Chain } from '../chain.tsx';
import { stateChange } from '../edits.ts';
import { evidenceOf, EvidenceTable } from '../evidence.tsx';
import { useDiscovery, useVendorName } from '../inventory-page.tsx';
import { OwnershipFacts, SeenFacts } from './asset-facts.tsx';
import { AssetHistory } from './asset-history.tsx';
import { AssetMarks, StateBadge, titleOf } from './asset-parts.tsx';
import { ConnectedAssets, useConnected } from './connected-assets.tsx';
import { EditAssetsDialog } from './edit-assets-dialog.tsx';

const SECTION = { label: 'Attack surface' };

function Actions({ asset }: { asset: FullAssetRecord }): ReactNode {
  const update = useEdit('POST /v1/globalinventory/update', 'Asset updated');
  const denied = useDenied('analyst');
  const show = useDialog();
  const isApproved = asset.state === 'CONFIRMED' && !asset.removedState;
  const lookup =
    asset.type === 'SSL_CERT'
      ? pages.pivot('certificate', asset.name)
      : pages.lookup(asset.name.replace(/^\*\./, ''));
  return (
    <>
      <ButtonLink icon={Search} to={lookup}>
        Look up
      </ButtonLink>
      <Button
        icon={Pencil}
        disabledReason={denied}
        onClick={() => show((close) => <EditAssetsDialog assets={[asset]} onClose={close} />)}
      >
        Edit
      </Button>
      {!isApproved && !asset.removedState && (
        <Button
          icon={X}
          disabledReason={denied}
          onClick={() => update.run(stateChange([asset], 'DISMISSED'))}
        >
          Dismiss
        </Button>
      )}
      {!isApproved && (
        <Button
          variant="primary"
          icon={Check}
          disabledReason={denied}
          onClick={() => update.run(stateChange([asset], 'CONFIRMED'))}
        >
          Approve
        </Button>
      )}
    </>
  );
}

function AssetView({ asset }: { asset: FullAssetRecord }): ReactNode {
  const vendor = asset.vendor || undefined;
  const vendorName = useVendorName(vendor);
  const connected = useConnected(asset);
  useDiscovery(vendor);
  return (
    <Page
      title={revealHidden(titleOf(asset))}
      crumbs={[
        SECTION,
        {
          label: vendorName ? `Inventory of ${vendorName}` : 'Inventory',
          to: pages.inventory({ vendor }),
        },
      ]}
      badges={
        <span className="flex gap-1.5">
          <StateBadge asset={asset} />
          <AssetMarks asset={asset} />
        </span>
      }
      actions={<Actions asset={asset} />}
    >
      <SeenFacts asset={asset} />
      <div className="grid gap-4 lg:grid-cols-2">
        <Panel title="Why it is listed">
          <Chain asset={asset} />
        </Panel>
        <Panel title="Ownership">
          <OwnershipFacts asset={asset} />
        </Panel>
      </div>
      <Tabs
        label="About the asset"
        tabs={[
          {
            id: 'evidence',
            label: 'Evidence',
            count: evidenceOf(asset.asset).length,
            content: <EvidenceTable asset={asset} />,
          },
          {
            id: 'connected',
            label: 'Connected assets',
            count: connected.total,
            content: <ConnectedAssets {...connected} />,
          },
          {
            id: 'history',
            label: 'History',
            count: asset.history.length,
            content: <AssetHistory asset={asset} />,
          },
        ]}
      />
    </Page>
  );
}

export function AssetPage(): ReactNode {
  const { uuid = '' } = useParams();
  const query = useRead('GET /v1/globalinventory/assets/id/:uuid', { uuid, size: 1 });
  return (
    <LoadedPage
      query={query}
      title="Asset"
      crumbs={[SECTION, { label: 'Inventory', to: pages.inventory() }]}
    >
      {(asset) => <AssetView asset={asset} />}
    </LoadedPage>
  );
}
