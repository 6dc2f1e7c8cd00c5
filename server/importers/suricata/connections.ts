import { readTime } from '#contract/time.ts';
import { observeConnection } from '#server/importers/events.ts';
import { requestTarget } from '#server/importers/hosts/web-request.ts';
import { asNumber, asObject, asText, type JsonObject } from '#server/lib/json.ts';
import { type EveEvent, readPeers } from './event.ts';
import { readRequestLine } from './http.ts';

const FIRST_CLIENT_PORT = 1024;

export const flowEvent: EveEvent = {
  type: 'flow',
  open: (sink) => (event, time) => {
    const flow = asObject(event.flow);
    observeConnection(sink, {
      // A flow is logged when it times out, which can be long after it began.
      time: readTime(flow.start) ?? time,
      peers: readPeers(event),
      port: asNumber(event.dest_port),
      clientBytes: asNumber(flow.bytes_toserver),
      serverBytes: asNumber(flow.bytes_toclient),
      blocked: flow.action === 'drop',
    });
  },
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
    if (event.src_ip === undefined) return sink.skip('alert about no connection');

    const alert = asObject(event.alert);
    const request = readRequestLine(event, isFromServer(event));
    const logged = {
      time,
      peers: request.peers,
      port: request.port,
      url: requestTarget(request).url,
      signature: asText(alert.signature),
      blocked: alert.action === 'blocked' || asObject(event.verdict).action === 'drop',
    };
    observeConnection(sink, logged, 'alert');
  },
};
