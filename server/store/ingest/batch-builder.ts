import { dayNumber, earliest, latest, latestCredibleTime } from '#contract/time.ts';
import type { FileContent } from '#server/importers/importer.ts';
import { contactsOf, type ObservedEvent } from '#server/records/event.ts';
import type { Fact } from '#server/records/fact.ts';
import type { IndicatorRecord } from '#server/records/intel.ts';
import { type Key, keyText, keyType, storableText } from '#server/records/keys.ts';
import {
  type Observation,
  type ObservedDocument,
  type ReferenceRecords,
  type ReportedSpan,
  type Sink,
} from '#server/records/sink.ts';
import { BlockBuilder } from '#server/store/events/block-builder.ts';
import type { Batch, BatchDocument } from '#server/store/sightings/batch.ts';
import { placeOf } from '#server/store/sightings/calendar.ts';
import { hashOfBody } from '#server/store/sightings/documents.ts';
import type { Period } from '#server/store/sightings/ledger/segments.ts';
import { SPAN } from '#server/store/sightings/model.ts';
import { FACET, facetOf, facetOfContact, type Facets, wantedFacets } from './facets.ts';
import { OWN_TRAFFIC, type OwnQueries, OwnTraffic } from './own-traffic.ts';
import { RowTable } from './row-table.ts';
import { checkReferenceTimes, credibleTime } from './times.ts';

/** A batch with longer rows, or with many events or lines, holds fewer rows in the same memory. */
const BYTES_PER_ROW = 100;
const LEDGER_BYTES_PER_LINE = 16;
const SMALL_BATCH_BYTES = 16_000_000;
const FEWEST_LINES = { atFirst: 100_000, perHeldRow: 4, atMost: 1_500_000 };
/** Documents are on the heap, and each thread has a copy. */
const DOCUMENT_BYTES = { eachBesideBody: 500, weight: 6 };
/** Reference records are written in shorter transactions, since pages read that file too. */
const MOST_REFERENCES = 5000;
/** Indicators are small, and each transaction of them rewrites most of an index, so fewer is faster. */
const INDICATOR_WEIGHT = 0.25;
const MOST_NOTES = 50;
const MAX_ATTRIBUTE_BYTES = 255;
const PLAIN_ATTRIBUTE = /^[ -~]{0,255}$/;

/** What an importer or a provider yielded, ready for `storeRecords`. */
export interface Records extends Pick<Batch, 'rows' | 'documents' | 'events'> {
  references: Map<string, unknown[]>;
  /** How many sightings and documents went in, before equal ones were merged. */
  received: number;
}

function storable(fact: Fact): Fact {
  if (PLAIN_ATTRIBUTE.test(fact.attribute)) return fact;
  return { ...fact, attribute: storableText(fact.attribute, MAX_ATTRIBUTE_BYTES) };
}

/** The sink behind every import: merges equal sightings in memory until a batch is taken. */
export class BatchBuilder implements Sink {
  readonly skips = new Map<string, number>();
  readonly warnings = new Set<string>();
  /** How many records it has been given in all. */
  total = 0;
  /** The guid of the first article that it was given an indicator of. */
  article: string | null = null;
  /** The facets that it keeps. */
  facets: Facets;

  private readonly rows = new RowTable();
  private readonly events = new BlockBuilder();
  private readonly ownTraffic: OwnTraffic | undefined;
  private documents = new Map<string, BatchDocument>();
  private references = new Map<string, unknown[]>();
  private referenceCount = 0;
  private documentBytes = 0;
  private received = 0;
  private heldRows: number;
  private firstSeen = Infinity;
  private lastSeen = 0;
  private firstSubject: Key | null = null;

  constructor(
    private readonly options: {
      contacts: boolean;
      now: number;
      batchRows?: number;
      ownQueries?: OwnQueries;
      /** How many records the source has already. */
      heldRows?: number;
      input?: Pick<FileContent, 'edition'>;
    },
  ) {
    this.facets = wantedFacets(options);
    this.ownTraffic = options.ownQueries && new OwnTraffic(options.ownQueries);
    this.heldRows = options.heldRows ?? 0;
  }

  get dropsEvents(): boolean {
    return !this.takes(FACET.contacts | FACET.events);
  }

  /** Takes the number of lines that the batch accounts for. */
  isFull(lines = 0): boolean {
    const { batchRows = Infinity } = this.options;
    const ofRecords = this.rows.bytes + this.events.packedBytes + this.documentBytes;
    const bytes = ofRecords + lines * LEDGER_BYTES_PER_LINE;
    return (
      this.rows.size >= batchRows ||
      bytes >= Math.max(batchRows * BYTES_PER_ROW, SMALL_BATCH_BYTES) ||
      this.referenceCount >= MOST_REFERENCES
    );
  }

  /**
   * How many lines make a batch for a waiting writer. While it is busy, the batch grows and merges.
   * A batch rewrites most of its source's pages, so a larger source waits for larger batches.
   */
  get fewestLines(): number {
    const { atFirst, perHeldRow, atMost } = FEWEST_LINES;
    return Math.min(Math.max(this.heldRows * perHeldRow, atFirst), atMost);
  }

  /** A name or address among the records, for a first lookup. */
  get example(): string | null {
    return this.firstSubject && keyText(this.firstSubject);
  }

  /** The times of the records in this batch. With no records, any time at which lines were written. */
  get period(): Period {
    const { firstSeen, lastSeen } = this;
    if (firstSeen <= lastSeen) return { firstSeen, lastSeen };
    return { firstSeen: 0, lastSeen: latestCredibleTime(this.options.now) };
  }

  /** Runs `read`, and keeps only these facets of what it sends. */
  takingOnly(facets: Facets, read: () => void): void {
    const wanted = this.facets;
    this.facets = facets;
    try {
      read();
    } finally {
      this.facets = wanted;
    }
  }

  sighting(observation: Observation): void {
    if (!this.takes(facetOf(observation))) return;
    if (this.ownTraffic?.hasAnswer(observation)) return this.skip(OWN_TRAFFIC);
    const time = this.noteTime(credibleTime(observation.time, this.options.now));
    const { month, dayBit } = placeOf(time);
    this.rows.add(this.receive(observation), month, time, time, observation.count ?? 1, dayBit);
  }

  event(event: ObservedEvent): void {
    if (this.dropsEvents) return;
    if (this.ownTraffic?.hasEvent(event)) return this.skip(OWN_TRAFFIC);
    const time = this.noteTime(credibleTime(event.time, this.options.now));
    const { month, dayBit } = placeOf(time);
    for (const contact of contactsOf(event)) {
      if (!this.takes(facetOfContact(event, contact))) continue;
      this.rows.add(this.receive(contact), month, time, time, 1, dayBit);
    }
    if (!this.takes(FACET.events)) return;
    this.events.add(time === event.time ? event : { ...event, time });
    this.total++;
  }

  span(span: ReportedSpan): void {
    if (!this.takes(facetOf(span))) return;
    const { now } = this.options;
    const ends = [credibleTime(span.firstSeen, now), credibleTime(span.lastSeen, now)];
    const [first, last] = [this.noteTime(earliest(ends)), this.noteTime(latest(ends))];
    const count = span.count ?? 1;
    this.rows.add(this.receive(span), SPAN, first, last, count, 0);
  }

  document({ kind, key, time, body: content }: ObservedDocument): void {
    if (!this.takes(FACET.records)) return;
    const seen = this.noteTime(credibleTime(time, this.options.now));
    const body = JSON.stringify(content);
    const hash = hashOfBody(body);
    const id = `${kind}\0${key}\0${hash}`;
    const document = this.documents.get(id) ?? { kind, key, body, hash, parts: [] };
    if (document.parts.length === 0) {
      this.documentBytes += (body.length + DOCUMENT_BYTES.eachBesideBody) * DOCUMENT_BYTES.weight;
      this.documents.set(id, document);
    }

    const part = document.parts.findLast(
      ({ firstSeen }) => dayNumber(firstSeen) === dayNumber(seen),
    );
    if (part) {
      part.firstSeen = Math.min(part.firstSeen, seen);
      part.lastSeen = Math.max(part.lastSeen, seen);
    } else document.parts.push({ firstSeen: seen, lastSeen: seen, count: 0 });
    this.received++;
    this.total++;
  }

  reference<Type extends keyof ReferenceRecords>(type: Type, record: ReferenceRecords[Type]): void {
    if (!this.takes(FACET.records)) return;
    checkReferenceTimes(type, record, this.options.now);
    if (type === 'indicator') {
      const indicator = record as IndicatorRecord;
      this.article ??= indicator.article.guid;
      indicator.listedAt = this.options.input?.edition?.time;
    }
    const records = this.references.get(type) ?? [];
    records.push(record);
    this.references.set(type, records);
    this.referenceCount += type === 'indicator' ? INDICATOR_WEIGHT : 1;
    this.total++;
  }

  skip(reason: string): void {
    if (this.facets === 0) return;
    const counted =
      this.skips.has(reason) || this.skips.size < MOST_NOTES ? reason : 'other reasons';
    this.skips.set(counted, (this.skips.get(counted) ?? 0) + 1);
  }

  warn(message: string): void {
    if (this.facets !== 0 && this.warnings.size < MOST_NOTES) this.warnings.add(message);
  }

  /** Empties the builder. */
  take(): Records {
    const { references, received } = this;
    // In order, so that the writer walks its indexes once.
    const documents = [...this.documents]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([, each]) => each);
    this.documents = new Map();
    this.references = new Map();
    this.referenceCount = this.documentBytes = this.received = this.lastSeen = 0;
    this.firstSeen = Infinity;
    this.heldRows += this.rows.size;
    return { rows: this.rows.take(), events: this.events.take(), documents, references, received };
  }

  private takes(facet: Facets): boolean {
    return (this.facets & facet) !== 0;
  }

  /** A record with no time is dated by its import. */
  private noteTime(given: number | null): number {
    const time = given ?? this.options.now;
    this.firstSeen = Math.min(this.firstSeen, time);
    this.lastSeen = Math.max(this.lastSeen, time);
    return time;
  }

  private receive(fact: Fact): Fact {
    this.received++;
    this.total++;
    if (!this.firstSubject && fact.kind !== 'contact' && keyType(fact.subject) !== 'text') {
      this.firstSubject = fact.subject;
    }
    return storable(fact);
  }
}
