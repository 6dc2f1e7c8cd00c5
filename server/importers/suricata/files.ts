import { observeRequest } from '#server/importers/events.ts';
import { requestTarget } from '#server/importers/hosts/web-request.ts';
import { asNumber, asObject, asText, type JsonObject } from '#server/lib/json.ts';
import type { EveEvent } from './event.ts';
import { readRequestLine } from './http.ts';

/** The event's source is the file's sender. A server's port is nearly always the lower one. */
function isDownload(event: JsonObject): boolean {
  if (event.direction !== undefined) return event.direction === 'to_client';
  return (asNumber(event.src_port) ?? 0) <= (asNumber(event.dest_port) ?? 0);
}

export const fileEvent: EveEvent = {
  type: 'fileinfo',
  open: (sink) => (event, time) => {
    const file = asObject(event.fileinfo);
    const isFromServer = isDownload(event);
    const request = readRequestLine(event, isFromServer);
    const { name, url } = requestTarget(request);
    const size = asNumber(file.size);
    observeRequest(sink, 'file', {
      time,
      peers: request.peers,
      port: request.port,
      name: request.host && name,
      url,
      clientBytes: isFromServer ? null : size,
      serverBytes: isFromServer ? size : null,
      md5: asText(file.md5),
      sha1: asText(file.sha1),
      sha256: asText(file.sha256),
    });
  },
};
