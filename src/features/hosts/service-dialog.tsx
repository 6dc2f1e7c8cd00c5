import type { ReactNode } from 'react';
import type { ServiceRecord } from '#contract/routes/lookup/services.ts';
import { ValueLink } from '#src/entity/value/value-link.tsx';
import { Code } from '#src/ui/controls/copy.tsx';
import { Fact, Facts } from '#src/ui/layout/facts.tsx';
import { Dialog } from '#src/ui/overlays/dialog.tsx';
import { revealHidden } from '#src/ui/text/format.ts';
import { Time } from '#src/ui/text/time.tsx';
import { productName } from './words.ts';

export function portName({ portNumber, protocol }: ServiceRecord): string {
  return `${portNumber}/${protocol.toLowerCase()}`;
}

function softwareList(products: ServiceRecord['currentServices']): ReactNode {
  if (products.length === 0) return null;
  return products.map((product) => (
    <p key={productName(product)}>
      {revealHidden(productName(product))}{' '}
      <span className="text-muted">
        last seen <Time value={product.lastSeen} precision="day" />
      </span>
      {product.cpe && <span className="block font-mono text-xs text-muted">{product.cpe}</span>}
    </p>
  ));
}

export function ServiceDialog(props: { service: ServiceRecord; onClose: () => void }): ReactNode {
  const { service, onClose } = props;
  const { address, title, hostnames, mostRecentSslCert: certificate, banners } = service;
  return (
    <Dialog title={`Port ${portName(service)} of ${address}`} onClose={onClose} wide>
      <Facts layout="list">
        <Fact label="Last scanned">
          <Time value={service.lastScan} age />
        </Fact>
        {hostnames.length > 0 && (
          <Fact label="Reached as">
            {hostnames.map((name) => (
              <p key={name}>
                <ValueLink value={name} />
              </p>
            ))}
          </Fact>
        )}
        {title && <Fact label="Page title">{revealHidden(title)}</Fact>}
        <Fact label="Software">{softwareList(service.currentServices)}</Fact>
        {service.recentServices.length > 0 && (
          <Fact label="Earlier software">{softwareList(service.recentServices)}</Fact>
        )}
        {certificate && (
          <Fact label="Certificate">
            <ValueLink value={certificate.id} kind="certificate" />
          </Fact>
        )}
      </Facts>
      {banners.map(({ banner, scanType, lastSeen }) => (
        <div key={banner} className="mt-4">
          <p className="mb-1 text-muted">
            Banner from {scanType}, <Time value={lastSeen} />
          </p>
          <Code label="banner">{banner.trim()}</Code>
        </div>
      ))}
    </Dialog>
  );
}
