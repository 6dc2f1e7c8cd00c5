import type { Peers } from '#server/importers/events.ts';
import type { FileHead } from '#server/importers/importer.ts';
import { asText, type JsonObject } from '#server/lib/json.ts';
import type { Sink } from '#server/records/sink.ts';

/** One `event_type` of the EVE log. List it in `events.ts`. */
export interface EveEvent {
  type: string;
  /** Returns the reader of one file's events. `time` is the event's `timestamp`. */
  open(sink: Sink, head: FileHead): (event: JsonObject, time: number) => void;
}

/** Most events name the client as their source. Those logged from a reply have it the other way. */
export function readPeers(event: JsonObject, isFromServer = false): Peers {
  const source = asText(event.src_ip);
  const destination = asText(event.dest_ip);
  return isFromServer
    ? { client: destination, server: source }
    : { client: source, server: destination };
}
