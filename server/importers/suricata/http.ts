import { addWebRequest, type RequestLine } from '#server/importers/hosts/web-request.ts';
import { asNumber, asObject, asText, type JsonObject } from '#server/lib/json.ts';
import { type Headers, listedHeaders } from '#server/records/banners.ts';
import { type EveEvent, readPeers } from './event.ts';

/** The fields in which `extended` and `custom` logging put single headers. */
const HEADER_FIELDS = { redirect: 'location', server: 'server', set_cookie: 'set-cookie' };

function replyHeaders(http: JsonObject): Headers {
  const dumped = listedHeaders(http.response_headers);
  if (dumped.length > 0) return dumped;
  return Object.entries(HEADER_FIELDS).flatMap(([field, name]): Headers => {
    const value = asText(http[field]);
    return value ? [[name, value]] : [];
  });
}

/** The request of an `http` event, or the one behind a file or an alert. */
export function readRequestLine(event: JsonObject, isFromServer = false): RequestLine {
  const http = asObject(event.http);
  const host = asText(http.hostname);
  const hostPort = asNumber(http.http_port);
  return {
    peers: readPeers(event, isFromServer),
    port: asNumber(isFromServer ? event.src_port : event.dest_port),
    method: asText(http.http_method),
    host: host && hostPort && !host.endsWith(`:${hostPort}`) ? `${host}:${hostPort}` : host,
    path: asText(http.url),
  };
}

export const httpEvent: EveEvent = {
  type: 'http',
  open: (sink) => (event, time) => {
    const http = asObject(event.http);
    addWebRequest(sink, {
      ...readRequestLine(event),
      serverBytes: asNumber(http.length),
      referrer: asText(http.http_refer),
      headers: replyHeaders(http),
      time,
    });
  },
};
