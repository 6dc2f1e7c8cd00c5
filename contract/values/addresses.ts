import ipaddr from 'ipaddr.js';

type Address = ipaddr.IPv4 | ipaddr.IPv6;

const OCTET = '(?:25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)';
const NORMAL_IPV4 = new RegExp(`^${OCTET}(?:\\.${OCTET}){3}$`);
const GROUP = '[1-9a-f][\\da-f]{0,3}';
/** Most normal spellings: eight groups with no two zeros in a row, or six at most around a gap. */
const NORMAL_IPV6 = new RegExp(
  `^(?!.*\\b0:0\\b)${GROUP}(?::(?:${GROUP}|0)){7}$|` +
    `^(?!(?:\\w+:+){6})(?:${GROUP}:){1,5}(?::${GROUP}){1,5}$`,
);
const DOTTED_QUAD = /^\d{1,3}(?:\.\d{1,3}){3}$/;
const MAPPED_PREFIX_BITS = 96;

function parseAddress(text: string): Address | null {
  if (DOTTED_QUAD.test(text)) {
    // Logs pad octets with zeros to align them; they never mean octal.
    const octets = text.split('.').map(Number);
    return octets.every((octet) => octet <= 255) ? new ipaddr.IPv4(octets) : null;
  }
  if (text.indexOf(':') === text.lastIndexOf(':')) return null;
  const bare = text.replace(/^\[(.*)\]$/, '$1').replace(/%[\w.-]+$/, '');
  try {
    const address = ipaddr.IPv6.parse(bare);
    return address.isIPv4MappedAddress() ? address.toIPv4Address() : address;
  } catch {
    return null;
  }
}

/** The one spelling of an address (RFC 5952 for IPv6; IPv4-mapped becomes IPv4), or null. */
export function readAddress(text: string): string | null {
  if (NORMAL_IPV4.test(text) || NORMAL_IPV6.test(text)) return text;
  return parseAddress(text)?.toString() ?? null;
}

export interface Block {
  /** With the host bits cleared. */
  cidr: string;
  first: string;
  last: string;
  version: 4 | 6;
  prefix: number;
}

export function readBlock(text: string): Block | null {
  const [, base = '', bits] = /^([^/]+)\/(\d{1,3})$/.exec(text) ?? [];
  const address = parseAddress(base);
  if (!address) return null;
  const version = address.kind() === 'ipv4' ? 4 : 6;
  const wasMapped = version === 4 && base.includes(':');
  const prefix = Number(bits) - (wasMapped ? MAPPED_PREFIX_BITS : 0);
  if (prefix < 0 || prefix > (version === 4 ? 32 : 128)) return null;

  const family = version === 4 ? ipaddr.IPv4 : ipaddr.IPv6;
  const first = family.networkAddressFromCIDR(`${address.toString()}/${prefix}`).toString();
  const last = family.broadcastAddressFromCIDR(`${address.toString()}/${prefix}`).toString();
  return { cidr: `${first}/${prefix}`, first, last, version, prefix };
}

function toNumber(address: Address): bigint {
  return address.toByteArray().reduce((sum, byte) => (sum << 8n) | BigInt(byte), 0n);
}

function spell(number: bigint, bits: number): string {
  const bytes = Array.from({ length: bits / 8 }, (_, index) =>
    Number((number >> BigInt(bits - 8 * (index + 1))) & 0xffn),
  );
  return ipaddr.fromByteArray(bytes).toString();
}

/** The fewest blocks that hold exactly the addresses from one to another. None if they descend. */
export function blocksOfRange(from: string, to: string): Block[] {
  const [low, high] = [parseAddress(from), parseAddress(to)];
  if (!low || !high || low.kind() !== high.kind()) return [];
  const bits = low.kind() === 'ipv4' ? 32 : 128;
  const end = toNumber(high) + 1n;
  const blocks: Block[] = [];
  for (let next = toNumber(low); next < end;) {
    let [prefix, size] = [bits, 1n];
    while (next % (size * 2n) === 0n && next + size * 2n <= end) {
      prefix--;
      size *= 2n;
    }
    const [first, last] = [spell(next, bits), spell(next + size - 1n, bits)];
    blocks.push({ cidr: `${first}/${prefix}`, first, last, version: bits === 32 ? 4 : 6, prefix });
    next += size;
  }
  return blocks;
}

/** Every block that holds an address, smallest first, as `readBlock` spells it. */
export function cidrsAround(text: string): string[] {
  const address = parseAddress(text);
  if (!address) return [];
  const bytes = address.toByteArray();
  let first = address.toString();
  const cidrs = [`${first}/${bytes.length * 8}`];
  for (let prefix = bytes.length * 8 - 1; prefix >= 0; prefix--) {
    const [index, bit] = [prefix >> 3, 0x80 >> (prefix & 7)];
    const byte = bytes[index] ?? 0;
    // Spelling an IPv6 address is slow, and most of its bits are clear already.
    if (byte & bit) {
      bytes[index] = byte ^ bit;
      first = ipaddr.fromByteArray(bytes).toString();
    }
    cidrs.push(`${first}/${prefix}`);
  }
  return cidrs;
}

/** `blocked` is what filtering resolvers answer in place of the real address. */
export const ADDRESS_SCOPES = ['public', 'private', 'loopback', 'blocked', 'special'] as const;
export type AddressScope = (typeof ADDRESS_SCOPES)[number];

const SCOPE_OF_RANGE: Record<string, AddressScope> = {
  unspecified: 'blocked',
  loopback: 'loopback',
  private: 'private',
  uniqueLocal: 'private',
  linkLocal: 'private',
  carrierGradeNat: 'private',
  multicast: 'special',
  broadcast: 'special',
};

const GLOBAL_IPV6 = /^[23][\da-f]{3}:/;

/** How to label an address. Documentation ranges read as public, so this is no guard for dialling. */
export function addressScope(address: string): AddressScope {
  // Parsing an IPv6 address is slow, and none of 2000::/3 has a scope of its own.
  if (GLOBAL_IPV6.test(address)) return 'public';
  return SCOPE_OF_RANGE[ipaddr.parse(address).range()] ?? 'public';
}
