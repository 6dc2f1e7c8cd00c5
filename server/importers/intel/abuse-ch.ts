import type { Entry, FileContent } from '#server/importers/importer.ts';
import { jsonEntries } from '#server/importers/json-entries.ts';
import { isJson } from '#server/importers/json.ts';
import { plainHeading, type TableLayout, tableRows } from '#server/importers/table.ts';
import { asObjects, asText, asTexts, isObject, type JsonObject } from '#server/lib/json.ts';
import { type ArticleRecord, guidOf, mentionOf } from '#server/records/intel.ts';
import type { Sink } from '#server/records/sink.ts';
import { readListedDate } from './dates.ts';
import { articleFiller, type Listed } from './file-article.ts';
import { readJsonDocument } from './json-document.ts';

// What ThreatFox, URLhaus and MalwareBazaar have in common.

/** A record whose field names are plain headings, so that JSON and CSV read alike. */
class FeedRecord {
  private readonly fields: Map<string, unknown>;

  constructor(
    fields: [string, unknown][],
    private readonly sink: Sink,
  ) {
    this.fields = new Map(fields.map(([name, value]) => [plainHeading(name), value]));
  }

  raw(name: string): unknown {
    return this.fields.get(plainHeading(name));
  }

  /** The first of these fields that has a value. The dumps write `None` and `n/a` for none. */
  text(...names: string[]): string | null {
    const texts = names.map((name) => asText(this.raw(name)));
    return texts.find((text) => text !== null && !/^(?:none|n\/a)$/i.test(text)) ?? null;
  }

  time(...names: string[]): number | null {
    return readListedDate(this.text(...names), this.sink);
  }

  list(name: string): string[] {
    const value = this.raw(name);
    const items = Array.isArray(value) ? asTexts(value) : (this.text(name)?.split(',') ?? []);
    return items.map((item) => item.trim()).filter(Boolean);
  }
}

export interface Feed {
  title: string;
  link: string;
  summary: string;
  layout: TableLayout<string>;
  isRecord(object: JsonObject): boolean;
  read(record: FeedRecord): { indicators: Listed[]; family?: string | null; aliases?: string[] };
}

/** Replies and dumps nest their records in several ways: under `data`, `urls`, a host or an id. */
function* recordsIn(feed: Feed, object: JsonObject, depth = 0): Iterable<JsonObject> {
  if (feed.isRecord(object)) yield object;
  else if (depth < 3) {
    for (const value of Object.values(object)) {
      if (!isObject(value) && !Array.isArray(value)) continue;
      for (const inner of asObjects(value)) yield* recordsIn(feed, inner, depth + 1);
    }
  }
}

/** Every file of a feed adds to the feed's one article. */
export async function* feedEntries(
  feed: Feed,
  file: FileContent,
  sink: Sink,
): AsyncIterable<Entry> {
  const { title, summary, link } = feed;
  const article: ArticleRecord = {
    guid: guidOf(link),
    version: 0,
    kind: 'feed',
    title,
    summary,
    publisher: 'abuse.ch',
    published: null,
    tlp: 'clear',
    references: [link],
  };
  const { add } = articleFiller(sink, { article, profiles: [] });
  const families = new Set<string>();

  function read(fields: [string, unknown][]): void {
    const { indicators, family, aliases } = feed.read(new FeedRecord(fields, sink));
    const profile = family && !/^unknown/i.test(family) ? mentionOf('tool', family) : null;
    if (profile && !families.has(profile.ref)) {
      families.add(profile.ref);
      sink.reference('profile', { ...profile, aliases });
    }
    for (const indicator of indicators) {
      add(Object.assign(indicator, { subjects: asTexts(profile?.ref) }));
    }
  }

  if (!isJson(file.head)) {
    for await (const { position, cells, header } of tableRows(file, feed.layout, sink)) {
      const fields = (header ?? []).map((name, index): [string, unknown] => [name, cells[index]]);
      yield { position, read: () => read(fields) };
    }
  } else if (/^\s*\[|"data"\s*:\s*\[/.test(file.head.text)) {
    yield* jsonEntries(file, sink, (object) => read(Object.entries(object)), ['data']);
  } else {
    let number = 0;
    for (const object of recordsIn(feed, await readJsonDocument(file))) {
      yield { position: `entry ${++number}`, read: () => read(Object.entries(object)) };
    }
  }
}
