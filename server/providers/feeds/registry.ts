import { threatFox, urlhaus } from './abuse-ch.ts';
import type { Feed } from './feed.ts';
import { mispGalaxies, mispOsint, mispWarningLists, runMispFeed } from './misp.ts';
import { attack, ipToAs, tranco } from './reference.ts';
import { endOfLife, epss, kev, nvd } from './vulnerabilities.ts';

/** Feeds that are due together run in this order, so the long ones come last. */
export const feeds: readonly Feed[] = [
  kev,
  mispWarningLists,
  mispGalaxies,
  attack,
  threatFox,
  urlhaus,
  epss,
  endOfLife,
  ipToAs,
  nvd,
  mispOsint,
  tranco,
];

/** A feed that an admin has added: a MISP feed's manifest, or one file in any format. */
export function customFeed(name: string, address: string, format?: string): Feed {
  const isMisp = address.endsWith('/manifest.json');
  return {
    name,
    label: name,
    description: isMisp ? 'A MISP feed.' : 'A file, fetched on a schedule.',
    website: null,
    address,
    key: { label: 'Authorization header', required: false },
    format: isMisp ? 'misp' : format,
    everyHours: 24,
    run(call) {
      if (isMisp) return runMispFeed(call);
      const headers: Record<string, string> = call.key ? { authorization: call.key } : {};
      return call.importUrl(name, { url: call.address, headers });
    },
  };
}
