import { readTime } from '#contract/time.ts';
import { observeConnection } from '#server/importers/contacts.ts';
import { asNumber, asObject, type JsonObject } from '#server/lib/json.ts';
import { type EveEvent, readPeers } from './event.ts';

const FIRST_CLIENT_PORT = 1024;

export const flowEvent: EveEvent = {
  type: 'flow',
  // A flow is logged when it times out, which can be long after it began.
  open: (sink) => (event, time) =>
    observeConnection(sink, readPeers(event), readTime(asObject(event.flow).start) ?? time),
};

/** An alert has the addresses of the packet that raised it. Before Suricata 7, only ports tell. */
function isFromServer(alert: JsonObject): boolean {
  if (alert.direction !== undefined) return alert.direction === 'to_client';
  const sourcePort = asNumber(alert.src_port) ?? FIRST_CLIENT_PORT;
  const destinationPort = asNumber(alert.dest_port) ?? 0;
  return sourcePort < FIRST_CLIENT_PORT && destinationPort >= FIRST_CLIENT_PORT;
}

export const alertEvent: EveEvent = {
  type: 'alert',
  open: (sink) => (event, time) => {
    if (event.src_ip === undefined) sink.skip('alert about no connection');
    else observeConnection(sink, readPeers(event, isFromServer(event)), time);
  },
};
