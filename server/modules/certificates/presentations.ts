import { pageInMemory, type PageRequest } from '#server/platform/http/paging.ts';
import { type Key, type KeyRange, keyText } from '#server/records/keys.ts';
import type { Filters, SeenRecord } from '#server/store/sightings/model.ts';
import type { View } from '#server/store/sources/view.ts';
import type { KnownCertificate } from './join.ts';
import { presentationsOf, presentedIds, readCertificates } from './read.ts';

export type Period = Pick<Filters, 'start' | 'end'>;

export interface Seen {
  sources: number[];
  firstSeen: number;
  lastSeen: number;
}

/** One server presenting one certificate on one port. */
export interface Presented extends Seen {
  certificate: KnownCertificate;
  server: Key;
  port: number | null;
  count: number;
}

export function uniteSeen(a: Seen, b: Seen): Seen {
  return {
    sources: [...new Set([...a.sources, ...b.sources])],
    firstSeen: Math.min(a.firstSeen, b.firstSeen),
    lastSeen: Math.max(a.lastSeen, b.lastSeen),
  };
}

/** Files refer to one certificate by different ids, so their records are merged once more. */
function mergeRecords(
  records: readonly SeenRecord[],
  certificates: Map<string, KnownCertificate>,
): Presented[] {
  const merged = new Map<string, Presented>();
  for (const record of records) {
    const certificate = certificates.get(keyText(record.value));
    if (!certificate) continue;
    const key = `${record.subject} ${record.attribute} ${certificate.id}`;
    const known = merged.get(key);
    merged.set(key, {
      certificate,
      server: record.subject,
      port: Number(record.attribute) || null,
      count: record.count + (known?.count ?? 0),
      ...uniteSeen(record, known ?? record),
    });
  }
  return [...merged.values()];
}

/** What these hosts, or the addresses in a range, presented: newest first, from at most `size` records. */
export async function presentedBy(
  view: View,
  servers: readonly Key[] | KeyRange,
  { port, ...listing }: Period & { size?: number; port?: number } = {},
): Promise<{ presented: Presented[]; partial: boolean }> {
  const attributes = port === undefined ? undefined : [String(port)];
  const { total, records } = await view.sightings.list(
    { sources: view.sources, kinds: ['certificate'], side: 'subject', keys: servers, attributes },
    listing,
  );
  const ids = records.map(({ value }) => keyText(value));
  const presented = mergeRecords(records, await readCertificates(view, ids));
  return { presented, partial: total > records.length };
}

/** The first and last times that are stored under these ids, by id. */
async function presentedTimes(view: View, ids: string[]): Promise<Map<string, number[]>> {
  const times = new Map(ids.map((id): [string, number[]] => [id, []]));
  const rows = await view.sightings.fewRows(presentationsOf(view, ids));
  for (const row of rows ?? []) times.get(keyText(row.value))?.push(row.firstSeen, row.lastSeen);
  if (rows) return times;

  // Asked for alone, a busy id is answered from its rollup.
  for (const id of ids) {
    const { firstSeen, lastSeen } = await view.sightings.activity(presentationsOf(view, [id]));
    if (firstSeen !== null && lastSeen !== null) times.set(id, [firstSeen, lastSeen]);
  }
  return times;
}

/** Zeek describes a certificate once and then only refers to it, so presentations extend its times. */
export async function withPresentedTimes(
  view: View,
  certificates: readonly KnownCertificate[],
): Promise<KnownCertificate[]> {
  const times = await presentedTimes(
    view,
    certificates.flatMap(({ ids }) => ids),
  );
  return certificates.map((certificate) => {
    const presented = certificate.ids.flatMap((id) => times.get(id) ?? []);
    const firstSeen = Math.min(certificate.firstSeen, ...presented);
    return { ...certificate, firstSeen, lastSeen: Math.max(certificate.lastSeen, ...presented) };
  });
}

/** Who presented these certificates, newest first. */
export async function presentersOf(
  view: View,
  certificates: readonly KnownCertificate[],
  period: Period = {},
): Promise<Presented[]> {
  const idsByCertificate = await presentedIds(view, certificates);
  const byId = new Map(
    certificates.flatMap((certificate, index) =>
      (idsByCertificate[index] ?? []).map((id) => [id, certificate] as const),
    ),
  );
  const { records } = await view.sightings.list(presentationsOf(view, [...byId.keys()]), period);
  return mergeRecords(records, byId);
}

/** Usually one is left, which the store can then answer from a rollup. */
async function idsInUse(view: View, ids: string[]): Promise<string[]> {
  const used: string[] = [];
  for (const id of ids) {
    const [server] = await view.sightings.distinct(presentationsOf(view, [id]), 'subject', 1);
    if (server) used.push(id);
  }
  return used;
}

/** Beyond this many records the store pages them, unless several ids may name one server. */
const MOST_MERGED = 500;

export async function pageOfPresenters(
  view: View,
  certificate: KnownCertificate,
  request: Period & PageRequest<'lastSeen' | 'firstSeen' | 'count'>,
): Promise<{ total: number; results: Presented[] }> {
  const [ids = []] = await presentedIds(view, [certificate]);
  // An old Zeek gives an id for each connection, whose records say nothing until they are merged.
  const hasFileIds = ids.length > certificate.ids.length;
  const used = hasFileIds ? ids : await idsInUse(view, ids);
  const selection = presentationsOf(view, used);
  const byId = new Map(ids.map((id) => [id, certificate]));
  const { start, end, page, size, sort, order, filter } = request;

  const listing = { start, end, page, size, sort, order, contains: filter };
  const { total, records } = await view.sightings.list(selection, listing);
  if (total > MOST_MERGED && used.length === 1) {
    return { total, results: records.flatMap((record) => mergeRecords([record], byId)) };
  }
  const all = await view.sightings.list(selection, { start, end });
  return pageInMemory(mergeRecords(all.records, byId), request, ({ server }) => [keyText(server)]);
}
