import type { Output } from '#contract/routes.ts';
import { toDay } from '#contract/time.ts';
import type { Value } from '#contract/values/values.ts';
import { type Key, keyText, keyType } from '#server/records/keys.ts';
import type { View } from '#server/store/sources/view.ts';
import type { KnownCertificate } from './join.ts';
import { presentedCertificates } from './of-host.ts';
import {
  type Period,
  type Presented,
  presentersOf,
  type Seen,
  uniteSeen,
} from './presentations.ts';
import { readCertificate } from './read.ts';

type History = Omit<Output<'GET /pt/v2/ssl-certificate/history'>, 'success'>;

const MOST_RECORDS = 5000;

function addressesByCertificate(presenters: readonly Presented[]): Map<string, Set<Key>> {
  const addresses = new Map<string, Set<Key>>();
  for (const { certificate, server } of presenters) {
    if (keyType(server) !== 'ip') continue;
    addresses.set(certificate.id, (addresses.get(certificate.id) ?? new Set<Key>()).add(server));
  }
  return addresses;
}

function toItem(
  { id, sha1, sha256 }: KnownCertificate,
  seen: Seen,
  addresses: Map<string, Set<Key>>,
): History['results'][number] {
  const ipAddresses = [...(addresses.get(id) ?? [])].sort().map(keyText);
  const [firstSeen, lastSeen] = [toDay(seen.firstSeen), toDay(seen.lastSeen)];
  return { id, sha1, sha256, firstSeen, lastSeen, ipAddresses };
}

/** For a host, the days are those of that host, and the addresses are all that share each certificate. */
export async function certificateHistory(
  view: View,
  query: Value,
  period: Period,
): Promise<History> {
  if (query.type !== 'hash') {
    const { certificates, partial } = await presentedCertificates(view, query, {
      ...period,
      size: MOST_RECORDS,
    });
    const addresses = addressesByCertificate(await presentersOf(view, certificates, period));
    return { partial, results: certificates.map((each) => toItem(each, each, addresses)) };
  }
  const certificate = await readCertificate(view, query.text);
  if (!certificate) return { partial: false, results: [] };
  const presenters = await presentersOf(view, [certificate], period);
  const seen = presenters.reduce<Seen>(uniteSeen, presenters[0] ?? certificate);
  return {
    partial: false,
    results: [toItem(certificate, seen, addressesByCertificate(presenters))],
  };
}
