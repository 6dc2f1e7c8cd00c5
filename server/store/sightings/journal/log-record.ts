import type { ObservedEvent } from '#server/records/event.ts';
import type { Observation, ObservedDocument, ReportedSpan, Sink } from '#server/records/sink.ts';

/** One call of a sink, as plain JSON. */
export type LogRecord =
  | [type: 'event', ObservedEvent]
  | [type: 'sighting', Observation]
  | [type: 'span', ReportedSpan]
  | [type: 'document', ObservedDocument];

export function timeOf([type, record]: LogRecord): number | null {
  return type === 'span' ? record.lastSeen : record.time;
}

export function sendRecords(sink: Sink, records: readonly LogRecord[]): void {
  for (const each of records) {
    if (each[0] === 'event') sink.event(each[1]);
    else if (each[0] === 'sighting') sink.sighting(each[1]);
    else if (each[0] === 'span') sink.span(each[1]);
    else sink.document(each[1]);
  }
}
