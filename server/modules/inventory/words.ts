import {
  ASSET_PRIORITIES,
  ASSET_STATES,
  ASSET_TYPE_LABELS,
  ASSET_TYPES,
  type AssetPriority,
  type AssetState,
  type AssetType,
  REMOVED_STATES,
  type RemovedState,
  STATE_LABELS,
} from '#contract/terms/inventory.ts';
import { asWord } from '#server/lib/json.ts';
import { invalid } from '#server/platform/errors.ts';

// Clients and spreadsheets send codes or display names, in any case.

const plain = (text: unknown): string =>
  asWord(text)
    .toLowerCase()
    .replace(/[^a-z0-9]/g, '');

export const shown = (value: unknown): string => String(JSON.stringify(value)).slice(0, 80);

function reader<Code extends string>(
  noun: string,
  codes: readonly Code[],
  labels: Partial<Record<Code, string>> = {},
  others: Record<string, Code> = {},
): (value: unknown) => Code {
  const known = new Map(Object.entries(others));
  for (const code of codes) known.set(plain(code), code).set(plain(labels[code] ?? code), code);
  return (value) => {
    const code = known.get(plain(value));
    if (code) return code;
    throw invalid(`${shown(value)} is not ${noun}. Use one of ${codes.join(', ')}.`);
  };
}

export const readType = reader<AssetType>('an asset type', ASSET_TYPES, ASSET_TYPE_LABELS, {
  asn: 'AS',
  ip: 'IP_ADDRESS',
  ipv4: 'IP_ADDRESS',
  ipv6: 'IP_ADDRESS',
  address: 'IP_ADDRESS',
  cidr: 'IP_BLOCK',
  block: 'IP_BLOCK',
  network: 'IP_BLOCK',
  hostname: 'HOST',
  subdomain: 'HOST',
  nameserver: 'HOST',
  mailserver: 'HOST',
  url: 'PAGE',
  email: 'CONTACT',
  sslcertificate: 'SSL_CERT',
});

/** A state, or one of the two ways of being removed. */
export const readStatus = reader<AssetState | RemovedState>(
  'a state',
  [...ASSET_STATES, ...REMOVED_STATES],
  STATE_LABELS,
  {
    approvedinventory: 'CONFIRMED',
    requiresinvestigation: 'CANDIDATE_INVESTIGATE',
    dependencies: 'ASSOCIATED_THIRDPARTY',
  },
);

export const readRemovedState = reader<RemovedState>('a removed state', REMOVED_STATES);
export const readPriority = reader<AssetPriority>('a priority', ASSET_PRIORITIES);

const readTruth = reader(
  'true or false',
  ['true', 'false'],
  {},
  { 1: 'true', 0: 'false', yes: 'true', no: 'false' },
);
export const readBit = (value: unknown): number => Number(readTruth(value) === 'true');

export function isRemoval(status: string): status is RemovedState {
  return REMOVED_STATES.some((state) => state === status);
}
