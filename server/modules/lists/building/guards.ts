// What a list must not block unless an analyst says so: assets, private addresses and the innocent.
import type { HoldReason } from '#contract/terms/lists.ts';
import { splitName } from '#contract/values/domains.ts';
import {
  isBlockKey,
  keysAbove,
  placeValue,
  rangeOfKey,
} from '#server/modules/intel/indicators/keys.ts';
import type { IntelView } from '#server/modules/intel/intel-view.ts';
import { sitesAndResolvers } from '#server/modules/intel/standing/innocent-hosts.ts';
import type { Standing } from '#server/modules/intel/standing/standing.ts';
import { approvedPlaces } from '#server/modules/inventory/approved-assets.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import type { Placed } from './team-input.ts';

export interface Hold {
  hold: HoldReason;
  holdDetail: string;
}

interface Guarded {
  key: string;
  prefix: number | null;
  /** Its first key among sightings. */
  from: string;
  /** Null where `loadStandings` says what falls under it. */
  hold: HoldReason | null;
  /** Such as "our asset example.com". */
  words: string;
}

/** Addresses that mean something else, or nothing, outside one network. */
const PRIVATE_BLOCKS = [
  '0.0.0.0/8',
  '10.0.0.0/8',
  '100.64.0.0/10',
  '127.0.0.0/8',
  '169.254.0.0/16',
  '172.16.0.0/12',
  '192.168.0.0/16',
  '224.0.0.0/3',
  '::/127',
  'fc00::/7',
  'fe80::/10',
  'ff00::/8',
];

function guard(text: string, hold: HoldReason | null, words: string): Guarded {
  const { key, prefix } = placeValue(text);
  return { key, prefix, from: isBlockKey(key) ? rangeOfKey(key).from : key, hold, words };
}

const isAddress = (text: string): boolean => /^[\d./]+$|:/.test(text);

/** Each parent of these names, with one name beneath it. Keying and sorting them all takes far longer. */
function byParent(names: string[]): Map<string, string> {
  const beneath = new Map<string, string>();
  for (const name of names) {
    for (let dot = name.indexOf('.'); dot >= 0; dot = name.indexOf('.', dot + 1)) {
      const parent = name.slice(dot + 1);
      if (!beneath.has(parent)) beneath.set(parent, name);
    }
  }
  return beneath;
}

async function loadGuarded(intel: IntelView, resolvers: string[]): Promise<Guarded[]> {
  const assets = await approvedPlaces(intel.services.workspace, intel.tenantId)
    .select(['name', 'vendorId'])
    .orderBy('vendorId', 'desc')
    .execute();
  return [
    ...resolvers.map((text) => guard(text, null, `the widely used ${text}`)),
    ...assets.map(({ name, vendorId }) =>
      vendorId === 0
        ? guard(name, 'own-asset', `your asset ${name}`)
        : guard(name, 'vendor-asset', `a vendor’s asset ${name}`),
    ),
    ...PRIVATE_BLOCKS.map((text) => guard(text, 'private', `the private range ${text}`)),
  ];
}

function firstFrom(sorted: readonly Guarded[], key: string): Guarded | undefined {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((sorted[middle] as Guarded).from < key) low = middle + 1;
    else high = middle;
  }
  return sorted[low];
}

function innocenceHold(defence: Standing['defence']): Hold | null {
  if (!defence) return null;
  return { hold: defence.reason === 'popular' ? 'popular' : 'platform', holdDetail: defence.why };
}

/** Returns a way to find why a value is held back, whatever the network has done with it. */
export async function loadGuards(intel: IntelView) {
  const innocent = Object.values(await sitesAndResolvers(intel)).flat();
  const siteBeneath = byParent(innocent.filter((text) => !isAddress(text)));
  const all = await loadGuarded(intel, innocent.filter(isAddress));
  const holding = new Map(all.filter(({ hold }) => hold).map((each) => [each.key, each]));
  const prefixes = [...new Set([...holding.values()].flatMap(({ prefix }) => prefix ?? []))];
  const sorted = all.toSorted((a, b) => (a.from < b.from ? -1 : 1));

  function holderOf(key: string): Hold | null {
    for (const each of [key, ...keysAbove(key, prefixes)]) {
      const { hold, words } = holding.get(each) ?? {};
      if (hold) return { hold, holdDetail: `It ${each === key ? 'is' : 'is part of'} ${words}` };
    }
    return null;
  }

  function coveredBy({ key, type, value }: Placed): Hold | null {
    if (type !== 'domain' && !isBlockKey(key)) return null;
    const { from, to } = rangeOfKey(key);
    const next = firstFrom(sorted, from);
    if (next && next.from <= to) return { hold: 'covers', holdDetail: `It covers ${next.words}` };
    const site = siteBeneath.get(value);
    if (site) return { hold: 'covers', holdDetail: `It covers the widely used ${site}` };
    const isSuffix = type === 'domain' && splitName(value).kind === 'suffix';
    return isSuffix ? { hold: 'covers', holdDetail: 'It is a public suffix' } : null;
  }

  return (placed: Placed, defence: Standing['defence']): Hold | null =>
    holderOf(placed.key) ?? innocenceHold(defence) ?? coveredBy(placed);
}

export type Guards = Awaited<ReturnType<typeof loadGuards>>;

const loaded = new WeakMap<WorkspaceDb, Map<number, { basis: string; guards: Guards }>>();

/** Each post of a sensor refreshes a few entries, which takes far less than loading the guards. */
export async function guardsOfList(intel: IntelView, id: number, basis: string): Promise<Guards> {
  const db = intel.services.workspace;
  const byList = loaded.get(db) ?? new Map<number, { basis: string; guards: Guards }>();
  const held = byList.get(id);
  if (held?.basis === basis) return held.guards;

  const guards = await loadGuards(intel);
  loaded.set(db, byList.set(id, { basis, guards }));
  return guards;
}
