import { addWebRequest } from '#server/importers/hosts/web-request.ts';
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

export const httpEvent: EveEvent = {
  type: 'http',
  open: (sink) => (event, time) => {
    const http = asObject(event.http);
    addWebRequest(sink, {
      peers: readPeers(event),
      port: asNumber(event.dest_port),
      host: asText(http.hostname),
      path: asText(http.url),
      referrer: asText(http.http_refer),
      headers: replyHeaders(http),
      time,
    });
  },
};
