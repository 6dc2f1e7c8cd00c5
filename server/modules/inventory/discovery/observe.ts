import { addressScope } from '#contract/values/addresses.ts';
import { readValue } from '#contract/values/values.ts';
import { presentersOf } from '#server/modules/certificates/presentations.ts';
import { readCertificates } from '#server/modules/certificates/read.ts';
import { productsOf } from '#server/modules/hosts/ports.ts';
import { type Identity, idOf } from '#server/modules/inventory/identity.ts';
import { portsByKey } from '#server/modules/inventory/ports.ts';
import type { Asset } from '#server/modules/inventory/tables.ts';
import { bit } from '#server/platform/db/sql.ts';
import { isSelfSigned } from '#server/records/certificates/certificate.ts';
import { readComponent } from '#server/records/components.ts';
import type { Kind } from '#server/records/fact.ts';
import { hostKey, type Key, keyText, keyType } from '#server/records/keys.ts';
import type { Row } from '#server/store/sightings/model.ts';
import type { View } from '#server/store/sources/view.ts';
import { pageUrl } from './names.ts';
import { visitRows } from './survey.ts';

/** What the sightings say of an asset, kept with it so that it can be filtered and sorted by. */
export type Observed = Pick<
  Asset,
  | 'firstSeen'
  | 'lastSeen'
  | 'internal'
  | 'ports'
  | 'components'
  | 'description'
  | 'expiresAt'
  | 'selfSigned'
>;

export const UNSEEN: Observed = {
  firstSeen: null,
  lastSeen: null,
  internal: 0,
  ports: '[]',
  components: '[]',
  description: '',
  expiresAt: null,
  selfSigned: null,
};

type Period = Pick<Observed, 'firstSeen' | 'lastSeen'>;

interface Tally extends Period {
  outside: boolean;
  privateAnswers: boolean;
  publicAnswers: boolean;
  components: Set<Key>;
}

const SUBJECT_KINDS: Kind[] = [
  'dns',
  'name',
  'certificate',
  'service',
  'component',
  'tracker',
  'cookie',
  'pair',
  'registration',
];
const VALUE_KINDS: Kind[] = ['dns', 'pair', 'registration'];

const isPrivate = (address: Key): boolean => addressScope(keyText(address)) === 'private';

function widen(period: Period, seen: { firstSeen: number; lastSeen: number }): void {
  period.firstSeen = Math.min(period.firstSeen ?? Infinity, seen.firstSeen);
  period.lastSeen = Math.max(period.lastSeen ?? 0, seen.lastSeen);
}

/** The key under which an asset's sightings are. A page's are its host's. */
export function sightedKey({ type, key }: Identity): Key {
  const page = type === 'PAGE' ? readValue(keyText(key)) : null;
  return (page?.type === 'url' ? hostKey(page.host) : null) ?? key;
}

async function tallyRows(
  view: View,
  inside: ReadonlySet<number>,
  keys: Key[],
): Promise<Map<Key, Tally>> {
  const tallies = new Map<Key, Tally>();
  function count(key: Key, row: Row): Tally {
    const tally = tallies.get(key) ?? {
      firstSeen: null,
      lastSeen: null,
      outside: false,
      privateAnswers: false,
      publicAnswers: false,
      components: new Set(),
    };
    tallies.set(key, tally);
    widen(tally, row);
    tally.outside ||= !inside.has(row.source);
    return tally;
  }
  await visitRows(view, [keys], { side: 'value', kinds: VALUE_KINDS }, (row) =>
    count(row.value, row),
  );
  await visitRows(view, [keys], { side: 'subject', kinds: SUBJECT_KINDS }, (row) => {
    const tally = count(row.subject, row);
    if (row.kind === 'component') tally.components.add(row.value);
    if (row.kind !== 'dns' || keyType(row.value) !== 'ip' || tally.publicAnswers) return;
    tally[isPrivate(row.value) ? 'privateAnswers' : 'publicAnswers'] = true;
  });
  return tallies;
}

async function observeCertificates(
  view: View,
  assets: readonly Identity[],
  into: Map<string, Observed>,
): Promise<void> {
  if (assets.length === 0) return;
  const certificates = await readCertificates(
    view,
    assets.map(({ key }) => keyText(key)),
  );
  // A certificate is in use for as long as a server presents it.
  for (const presented of await presentersOf(view, [...certificates.values()])) {
    widen(presented.certificate, presented);
  }
  for (const asset of assets) {
    const certificate = certificates.get(keyText(asset.key));
    if (!certificate) continue;
    const { firstSeen, lastSeen, notAfter, subject, issuer, names } = certificate;
    const selfSigned = isSelfSigned(certificate);
    into.set(idOf(asset), {
      ...UNSEEN,
      firstSeen,
      lastSeen,
      expiresAt: notAfter,
      selfSigned: selfSigned === null ? null : bit(selfSigned),
      description: [subject.CommonName?.[0] ?? names[0], issuer.CommonName?.[0]]
        .filter(Boolean)
        .join(': '),
    });
  }
}

/** By the id of each asset. `inside` holds the sources that watch from within our network. */
export async function observe(
  view: View,
  inside: ReadonlySet<number>,
  assets: readonly Identity[],
): Promise<Map<string, Observed>> {
  const observed = new Map<string, Observed>();
  await observeCertificates(
    view,
    assets.filter(({ type }) => type === 'SSL_CERT'),
    observed,
  );
  const others = assets.filter(({ type }) => type !== 'SSL_CERT');
  const keys = [...new Set(others.map(sightedKey))].sort();
  const tallies = await tallyRows(view, inside, keys);
  const portsOf = await portsByKey(view, keys);

  for (const asset of others) {
    const key = sightedKey(asset);
    const tally = tallies.get(key);
    const facts = { ...UNSEEN };
    observed.set(idOf(asset), facts);
    if (asset.type !== 'PAGE') {
      facts.firstSeen = tally?.firstSeen ?? null;
      facts.lastSeen = tally?.lastSeen ?? null;
    }
    if (!['HOST', 'IP_ADDRESS', 'PAGE'].includes(asset.type)) continue;

    const ports = (portsOf.get(key) ?? []).filter(
      ({ reports }) =>
        asset.type !== 'PAGE' || reports.some(({ body }) => pageUrl(body) === keyText(asset.key)),
    );
    for (const report of ports.flatMap(({ reports }) => reports)) widen(facts, report);
    const open = ports.filter(({ state }) => state === 'open').map(({ number }) => number);
    const products =
      ports.length > 0
        ? ports.flatMap(productsOf).filter(({ current }) => current)
        : [...(tally?.components ?? [])].map(readComponent);
    facts.ports = JSON.stringify([...new Set(open)].sort((a, b) => a - b));
    facts.components = JSON.stringify([...new Set(products.map(({ label }) => label))].sort());

    // A scan that reached a private address was run from inside, whatever its source says.
    const onlyInside = !tally?.outside || ports.length > 0;
    const onlyPrivate = Boolean(tally?.privateAnswers && !tally.publicAnswers);
    facts.internal = bit(keyType(key) === 'ip' ? isPrivate(key) : onlyPrivate && onlyInside);
  }
  return observed;
}
