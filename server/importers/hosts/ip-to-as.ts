import type { FileHead, LineImporter } from '#server/importers/importer.ts';
import type { AsRange } from '#server/records/as-range.ts';
import { addressKey, type Key } from '#server/records/keys.ts';
import { Rejection } from '#server/records/sink.ts';

/** iptoasn.com: first, last, number, country, name. DB-IP's CSV has no country. */
const ROW =
  /^"?([\da-fA-F.:]+)"?([\t,;])"?([\da-fA-F.:]+)"?\2"?(?:AS)?(\d{1,10})"?\2(?:"?([A-Z]{2}|None|Unknown|)"?\2)?(.*)$/;
const LARGEST_IPV4 = 2 ** 32 - 1;

/** The `u32` files write an IPv4 address as one number. */
function readEdge(text: string): Key | null {
  if (!/^\d{1,10}$/.test(text) || Number(text) > LARGEST_IPV4) return addressKey(text);
  return addressKey([24, 16, 8, 0].map((shift) => (Number(text) >>> shift) & 255).join('.'));
}

function readRange(line: string): AsRange | null {
  const [, from = '', , to = '', asn, country = '', name = ''] = ROW.exec(line) ?? [];
  const first = readEdge(from);
  const last = readEdge(to);
  if (!first || !last || first[0] !== last[0] || first > last) return null;
  return {
    first,
    last,
    asn: Number(asn),
    name:
      name
        .trim()
        .replace(/^"(.*)"$/, '$1')
        .replaceAll('""', '"') || null,
    country: /^[A-Z]{2}$/.test(country) ? country : null,
  };
}

const isHeader = (line: string): boolean => /^(?:#|"?(?:range_start|ip_start|start))/i.test(line);

function detect({ lines }: FileHead): boolean {
  const first = lines.filter((line) => !isHeader(line)).slice(0, 5);
  const ranges = first.flatMap((line) => readRange(line) ?? []);
  return ranges.length > first.length / 2 && ranges.every(({ name }) => /\p{L}/u.test(name ?? ''));
}

export const ipToAs: LineImporter = {
  name: 'ip-to-as',
  label: 'IP-to-AS table',
  howTo: 'Download https://iptoasn.com/data/ip2asn-combined.tsv.gz, or DB-IP’s ASN Lite CSV.',
  source: { name: 'ip-to-as', kind: 'feed' },
  reads: 'lines',
  detect,
  isHeader,
  open: (sink) => (line) => {
    const range = readRange(line);
    if (!range) throw new Rejection('not a first address, a last address and an AS number');
    sink.reference('as-range', range);
  },
};
