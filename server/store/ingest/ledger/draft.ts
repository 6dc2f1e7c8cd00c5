import type { ObservedEvent } from '#server/records/event.ts';
import type { Observation, ObservedDocument, ReportedSpan, Sink } from '#server/records/sink.ts';
import type { BatchBuilder } from '#server/store/ingest/batch-builder.ts';
import { facetOf } from '#server/store/ingest/facets.ts';
import { type LogRecord, sendRecords, timeOf } from '#server/store/sightings/journal/log-record.ts';
import type { Dating } from './amendment.ts';
import { datingOf } from './time-index.ts';

/**
 * The sink of a log's importer. It holds back what one line yields, since only the line's time
 * says where among the stored lines to look for it.
 */
export class Draft implements Sink {
  records: LogRecord[] = [];

  private skips: string[] = [];
  private start = '';
  private failure: { error: unknown } | null = null;

  constructor(
    private readonly sink: BatchBuilder,
    private readonly now: number,
  ) {}

  get dropsEvents(): boolean {
    return this.sink.dropsEvents;
  }

  /** Runs `read`. Returns null if the line yields no record with a time of its own. */
  hold(text: string, read: () => void): Dating | null {
    this.clear();
    try {
      read();
    } catch (error) {
      this.failure = { error };
    }

    // Events are left out with the contacts, so their time is the last choice.
    const record = this.records.find(([type]) => type !== 'event') ?? this.records[0];
    const time = record && timeOf(record);
    return time && time !== this.now ? datingOf(this.start + text, Math.floor(time)) : null;
  }

  /** Does to the real sink what the held line would have done. */
  readonly send = (): void => {
    for (const reason of this.skips) this.sink.skip(reason);
    sendRecords(this.sink, this.records);
    if (this.failure) throw this.failure.error;
  };

  private clear(): void {
    this.records = [];
    this.skips = [];
    this.start = '';
    this.failure = null;
  }

  continues(start: string): void {
    this.start = start;
  }

  event(event: ObservedEvent): void {
    if (!this.dropsEvents) this.records.push(['event', event]);
  }

  sighting(observation: Observation): void {
    if (this.sink.facets & facetOf(observation)) this.records.push(['sighting', observation]);
  }

  span(span: ReportedSpan): void {
    this.records.push(['span', span]);
  }

  document(document: ObservedDocument): void {
    this.records.push(['document', document]);
  }

  reference(): void {
    throw new Error('A log holds no reference records');
  }

  skip(reason: string): void {
    this.skips.push(reason);
  }

  warn(message: string): void {
    this.sink.warn(message);
  }
}
