import { zeekLog } from '#server/demo/zeek-log.ts';
import { eveReply } from '#testing/dns-lines.ts';

const ZEEK_FIELDS = [
  'ts',
  'uid',
  'id.orig_h',
  'id.orig_p',
  'id.resp_h',
  'id.resp_p',
  'query',
  'qtype_name',
  'rcode_name',
  'answers',
];

/** A Zeek dns.log. Each row is `[time, name, type, answer]`. */
export function zeekDnsLog(...rows) {
  const lines = rows.map(([time, name, type, answer], index) => [
    Date.parse(time) / 1000,
    `C${index}`,
    '10.0.0.5',
    50000,
    '10.0.0.1',
    53,
    name,
    type,
    'NOERROR',
    answer,
  ]);
  return zeekLog('dns', ZEEK_FIELDS, lines);
}

/** shop.example.com moved once, late in a UTC day, and shares its new address with a blog. */
export const SHOP_LOG = zeekDnsLog(
  ['2024-01-10T08:00:00Z', 'shop.example.com', 'A', '192.0.2.10'],
  ['2024-01-20T09:15:30Z', 'shop.example.com', 'A', '192.0.2.10'],
  ['2024-02-04T23:30:00Z', 'shop.example.com', 'A', '198.51.100.7'],
  ['2024-02-06T01:00:00Z', 'blog.example.net', 'A', '198.51.100.7'],
);

/** Sixty names on 203.0.113.9, a minute apart. Every third is in `odd`, the rest in `www`. */
export const CROWDED_LOG = Array.from({ length: 60 }, (_, index) => {
  const number = String(index).padStart(2, '0');
  const name = `${index % 3 === 0 ? 'odd' : 'www'}${number}.example.org`;
  return eveReply(`2024-03-01T10:${number}:00Z`, [name, 'A', '203.0.113.9']);
}).join('');

/** For `setInputFiles`. */
export const asFile = (name, content) => ({
  name,
  mimeType: 'text/plain',
  buffer: Buffer.from(content),
});
