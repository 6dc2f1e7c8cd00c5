// Finds the values that only events hold: URLs, file hashes, and fingerprints of certificates and TLS.
import type { HashAlgorithm, Value } from '#contract/values/values.ts';
import { presentedIds, readCertificates } from '#server/modules/certificates/read.ts';
import { chunksOf } from '#server/platform/db/sql.ts';
import { type NetworkEvent, storedUrl } from '#server/records/event.ts';
import type { EventSelection, TextTests } from '#server/store/events/model.ts';
import type { View } from '#server/store/sources/view.ts';

/** Where a hash can stand. A plain list does not say what was hashed, so all of them are searched. */
const HASH_FIELDS = {
  md5: ['md5', 'ja3', 'ja3s'],
  sha1: ['sha1', 'certificate'],
  sha256: ['sha256', 'certificate'],
  sha512: [],
  ja4: ['ja4'],
} as const satisfies Record<HashAlgorithm, (keyof NetworkEvent)[]>;

export const FINGERPRINT_FIELDS = [...new Set(Object.values(HASH_FIELDS).flat())];
export const VALUE_FIELDS = [...FINGERPRINT_FIELDS, 'url', 'queryHash'] as const;
export type EventValues = Pick<NetworkEvent, (typeof VALUE_FIELDS)[number]>;

/** Reports often guess the scheme, so a page is the same page over HTTP and HTTPS. */
const pageOf = (url: string): string =>
  url.startsWith('https:') ? url.replace('https:', 'http:') : url;

/** Zeek logs a URL with its escapes undone, and other sensors as it was sent. */
function spellingsOf(url: string): string[] {
  try {
    return [...new Set([url, decodeURIComponent(url)])];
  } catch {
    return [url];
  }
}

/** A browser never sends the fragment, and without it such a URL is only a site's front page. */
export function isFragmentOnly(url: string): boolean {
  return /^[^/]+\/\/[^/]+\/#./.test(url);
}

/** A search for any number of values in one pass over events. */
export class EventSearch {
  /** For a selection's `anyOf`. An event that passes may still differ in its query: ask `valuesIn`. */
  readonly tests: TextTests = {};
  private readonly byHash = new Map<string, string[]>();
  private readonly byPage = new Map<string, { value: string; queryHash: string | null }[]>();

  constructor(values: readonly Value[]) {
    for (const value of values) {
      if (value.type === 'url' && !isFragmentOnly(value.text)) this.addUrl(value.text);
      if (value.type === 'hash') this.addHash(value.text, value.text, HASH_FIELDS[value.algorithm]);
    }
  }

  /** Also finds a certificate that a log names by another of its hashes, or by a file's id. */
  static async withAliases(view: View, values: readonly Value[]): Promise<EventSearch> {
    const search = new EventSearch(values);
    const hashes = values.filter(
      (value) => value.type === 'hash' && ['sha1', 'sha256'].includes(value.algorithm),
    );
    for (const some of chunksOf(hashes, 5000)) {
      const texts = some.map(({ text }) => text);
      const certificates = await readCertificates(view, texts);
      const ids = await presentedIds(view, [...certificates.values()]);
      for (const [index, hash] of [...certificates.keys()].entries()) {
        for (const id of ids[index] ?? []) search.addHash(id, hash, ['certificate']);
      }
    }
    return search;
  }

  /** Selects the events that may show any of the values, and skips the blocks that hold none. */
  get selection(): Pick<EventSelection, 'anyOf' | 'values'> {
    const urls = [...this.byPage.keys()].flatMap((page) => [
      page,
      page.replace(/^http:/, 'https:'),
    ]);
    return { anyOf: this.tests, values: [...this.byHash.keys(), ...urls] };
  }

  /** Those that `valuesIn` needs. */
  get fields(): (keyof EventValues)[] {
    return VALUE_FIELDS.filter((field) => this.tests[field === 'queryHash' ? 'url' : field]);
  }

  /** The values that an event shows. A URL without a query stands for its page with any query. */
  valuesIn(event: EventValues): string[] {
    const found = new Set<string>();
    for (const field of FINGERPRINT_FIELDS) {
      for (const value of this.byHash.get(event[field] ?? '') ?? []) found.add(value);
    }
    for (const { value, queryHash } of this.byPage.get(pageOf(event.url ?? '')) ?? []) {
      if (queryHash === null || queryHash === event.queryHash) found.add(value);
    }
    return [...found];
  }

  /** Whether any of the URLs has this query. */
  queryTest(): TextTests['queryHash'] {
    const hashes = [...this.byPage.values()].flat().map(({ queryHash }) => queryHash);
    return hashes.length === 0 || hashes.includes(null)
      ? undefined
      : (hash) => hashes.includes(hash);
  }

  private addHash(logged: string, value: string, fields: readonly (keyof EventValues)[]): void {
    this.byHash.set(logged, [...(this.byHash.get(logged) ?? []), value]);
    for (const field of fields) this.tests[field] ??= (text) => this.byHash.has(text);
  }

  private addUrl(value: string): void {
    for (const { url, queryHash } of spellingsOf(value).flatMap((each) => storedUrl(each) ?? [])) {
      const onPage = this.byPage.get(pageOf(url)) ?? [];
      onPage.push({ value, queryHash });
      this.byPage.set(pageOf(url), onPage);
    }
    this.tests.url ??= (text) => this.byPage.has(pageOf(text));
  }
}
