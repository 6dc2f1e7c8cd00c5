import type { Fact } from '#server/records/fact.ts';
import { addressKey, type Key, nameKey, queriedNameKey, textKey } from '#server/records/keys.ts';
import type { Sink } from '#server/records/sink.ts';

/** One resource record, as a log or a provider spells it. */
export interface DnsAnswer {
  name: string;
  /** A mnemonic in any case, or a number. */
  type: string;
  data: string;
}

const TYPE_BY_NUMBER: Record<number, string> = {
  1: 'A',
  2: 'NS',
  5: 'CNAME',
  6: 'SOA',
  12: 'PTR',
  15: 'MX',
  16: 'TXT',
  28: 'AAAA',
  33: 'SRV',
  39: 'DNAME',
  43: 'DS',
  46: 'RRSIG',
  47: 'NSEC',
  48: 'DNSKEY',
  50: 'NSEC3',
  64: 'SVCB',
  65: 'HTTPS',
  99: 'SPF',
  257: 'CAA',
};
const NAMES_A_HOST = new Set(['CNAME', 'DNAME', 'NS', 'MX', 'PTR', 'SRV', 'SOA']);
/** Signatures change daily, and say nothing about where a name points. */
const PLUMBING = new Set(['RRSIG', 'NSEC', 'NSEC3', 'NSEC3PARAM', 'DNSKEY', 'DS', 'OPT', 'TSIG']);
const MNEMONIC = /^[A-Z][A-Z0-9-]{0,15}$/;
const QUOTED_STRINGS = /^(?:"(?:[^"\\]|\\.)*"\s*)+$/s;

/** The upper-case mnemonic of a record type that is given by name or by number. */
export function recordType(type: string): string {
  const number = /^(?:type)?(\d+)$/i.exec(type)?.[1];
  return number ? (TYPE_BY_NUMBER[Number(number)] ?? `TYPE${number}`) : type.toUpperCase();
}

/** The type of the record that would hold this text, if it is an address. */
export function addressType(text: string): 'A' | 'AAAA' | null {
  if (!addressKey(text)) return null;
  return text.includes(':') ? 'AAAA' : 'A';
}

/** A TXT record may hold an address too, but sends nobody there. */
export function givesAddress(type: string): boolean {
  return type === 'A' || ['A', 'AAAA'].includes(recordType(type));
}

/** Zone files quote a TXT record in pieces, which are one text (RFC 7208, section 3.3). */
function unquote(data: string): string {
  if (!QUOTED_STRINGS.test(data)) return data;
  return data.replace(/"((?:[^"\\]|\\.)*)"\s*/gs, '$1').replace(/\\(["\\])/g, '$1');
}

/** Priorities and ports stand before the host, and an SOA's timers after it. */
function hostIn(data: string): string {
  if (!data.includes(' ')) return data;
  return data.split(' ').find((word) => !/^\d*$/.test(word)) ?? data;
}

function answerKey(type: string, data: string): Key | null {
  if (type === 'A' || type === 'AAAA') return addressKey(data);
  if (NAMES_A_HOST.has(type)) return nameKey(hostIn(data));
  const text = type === 'TXT' || type === 'SPF' ? unquote(data) : data;
  return text === '' ? null : textKey(text);
}

/** The fact that an answer states. If there is none, the sink is told why. */
export function answerFact(sink: Pick<Sink, 'skip'>, answer: DnsAnswer): Fact | null {
  const type = MNEMONIC.test(answer.type) ? answer.type : recordType(answer.type.trim());
  if (!MNEMONIC.test(type)) {
    sink.skip('DNS answer of no known type');
    return null;
  }
  if (PLUMBING.has(type)) {
    sink.skip(`${type} records are not kept`);
    return null;
  }
  const subject = type === 'A' ? queriedNameKey(answer.name) : nameKey(answer.name);
  const value = answerKey(type, answer.data.trim());
  if (subject && value) return { kind: 'dns', subject, attribute: type, value };
  sink.skip(subject ? `${type} record with no usable value` : 'DNS answer for no valid name');
  return null;
}

/** Stores an answer that was seen at one time. */
export function observeAnswer(sink: Sink, answer: DnsAnswer, time: number | null, count = 1): void {
  const fact = answerFact(sink, answer);
  if (!fact) return;
  const { subject, attribute, value } = fact;
  sink.sighting({ kind: 'dns', subject, attribute, value, time, count });
}
