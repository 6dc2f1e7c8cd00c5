import type { Topic } from '#contract/terms/live.ts';
import type { SourceKind } from '#contract/terms/sources.ts';
import { splitName } from '#contract/values/domains.ts';
import type { Value } from '#contract/values/values.ts';
import type { JsonObject } from '#server/lib/json.ts';
import { bracketed, type Outbound } from '#server/platform/outbound/outbound.ts';
import type { Sink } from '#server/records/sink.ts';
import { withheldRecords } from './replies.ts';
import { type OutsideService, ServiceFault } from './service.ts';

export interface ProviderCall {
  subject: Value;
  address: string;
  /** The operator's other base addresses, by name, for a provider that needs a second one. */
  addresses: Readonly<Record<string, string>>;
  /** Empty if there is none. */
  key: string;
  /** It keeps to the provider's rate by itself. */
  outbound: Outbound;
  /** Loads something that many calls share, at most once a day. */
  remember<Kept>(name: string, load: () => Promise<Kept>): Promise<Kept>;
}

export interface ProviderReply {
  subject: string;
  time: number;
  items: JsonObject[];
}

/** Asks one outside service. Asking and reading are apart, since they run in different threads. */
export interface Provider extends OutsideService {
  /** A `target` provider contacts the value itself. */
  party: 'provider' | 'target';
  sourceKind: SourceKind;
  topics: readonly Topic[];
  perMinute: number;
  /** The free plan's other limits. */
  perSecond?: number;
  perHour?: number;
  perDay?: number;
  /** How long an answer stands. A day unless given. */
  freshMs?: number;
  /** An empty answer proves absence, so it is read and stored too. */
  keepsEmpty?: true;
  /** What it would be asked about a name, an address, a block or an AS, if anything. */
  subjectOf(value: Value): string | null;
  /** Yields the reply's records a page at a time. None at all means that nothing is known. */
  ask(call: ProviderCall): AsyncIterable<JsonObject[]>;
  /** Returns the reader of each record, which may throw a `Rejection`. */
  reader(sink: Sink, answer: ProviderReply): (item: JsonObject) => void;
}

export function hostName(value: Value): string | null {
  return value.type === 'domain' && splitName(value.text).kind !== 'suffix' ? value.text : null;
}

export function registeredDomain(value: Value): string | null {
  return hostName(value) && splitName(value.text).primaryDomain;
}

export function ipAddress(value: Value): string | null {
  return value.type === 'ip' ? value.text : null;
}

export function nameOrAddress(value: Value): string | null {
  return hostName(value) ?? ipAddress(value);
}

/** The address of a `target` provider is a pattern, in which `{host}` stands for the subject. */
export function targetUrl({ address, subject }: ProviderCall): URL {
  return new URL(address.replace('{host}', bracketed(subject.text)));
}

export interface Page {
  items: JsonObject[];
  /** Where the next page starts, or null after the last. */
  next: string | null;
}

/** Follows a service's cursor for at most `limit` pages, and says so if there were more. */
export async function* pagesOf(
  limit: number,
  load: (cursor: string | null) => Promise<Page>,
): AsyncIterable<JsonObject[]> {
  let cursor: string | null = null;
  let records = 0;
  for (let count = 0; count < limit; count++) {
    const { items, next }: Page = await load(cursor);
    if (count === 0 && items.length === 0 && next !== null) throw withheldRecords();
    yield items;
    if (next === null || items.length === 0) return;
    cursor = next;
    records += items.length;
  }
  const fetched = records.toLocaleString('en');
  throw new ServiceFault(
    'cut-short',
    `It holds more than the ${fetched} records that were fetched.`,
  );
}
