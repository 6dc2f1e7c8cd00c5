import { threatFox, urlhaus } from './abuse-ch.ts';
import type { Feed } from './feed.ts';
import { mispGalaxies, mispOsint, mispWarningLists, runMispFeed } from './misp.ts';
import { attack, ipToAs, newDomains, tranco } from './reference.ts';
import { isTaxii, runTaxiiFeed } from './taxii.ts';
import { endOfLife, epss, kev, nvd } from './vulnerabilities.ts';

/** Smallest first, which is the order in which their first downloads start. */
export const feeds: readonly Feed[] = [
  kev,
  mispGalaxies,
  mispWarningLists,
  epss,
  endOfLife,
  threatFox,
  urlhaus,
  ipToAs,
  tranco,
  attack,
  newDomains,
  nvd,
  mispOsint,
];

/** A feed that an admin has added: a MISP feed, a TAXII collection, or one file in any format. */
export function customFeed(name: string, address: string, format?: string): Feed {
  const key = { label: 'Authorization header', required: false };
  const common = { name, label: name, website: null, address, key, everyHours: 24 };
  if (address.endsWith('/manifest.json')) {
    return { ...common, description: 'A MISP feed.', format: 'misp', run: runMispFeed };
  }
  if (isTaxii(address) && (format ?? 'stix') === 'stix') {
    return {
      ...common,
      description: 'A TAXII 2.1 collection.',
      key: { ...key, label: 'user:password, or an Authorization header' },
      format: 'stix',
      run: (call) => runTaxiiFeed(call, name),
    };
  }
  return {
    ...common,
    description: 'A file, fetched on a schedule.',
    format,
    run(call) {
      const headers: Record<string, string> = call.key ? { authorization: call.key } : {};
      return call.importUrl(name, { url: call.address, headers });
    },
  };
}
