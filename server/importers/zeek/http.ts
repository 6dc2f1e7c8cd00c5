import { addWebRequest } from '#server/importers/hosts/web-request.ts';
import { asNumber } from '#server/lib/json.ts';
import type { Headers } from '#server/records/banners.ts';
import { readPeers, type ZeekLog, type ZeekRow } from './log.ts';

/** Zeek logs the reply's headers only where a package adds these two fields. */
function replyHeaders(row: ZeekRow): Headers {
  const values = row.list('server_header_values');
  if (values.length === 0) return [];
  return row
    .list('server_header_names')
    .map((name, index) => [name.toLowerCase(), values[index] ?? '']);
}

export const httpLog: ZeekLog = {
  path: 'http',
  recognises: (has) => has('trans_depth') && has('request_body_len') && !has('call_id'),
  open: (sink) => (row) =>
    addWebRequest(sink, {
      peers: readPeers(row),
      port: asNumber(row.text('id.resp_p')),
      host: row.text('host'),
      path: row.text('uri'),
      referrer: row.text('referrer'),
      headers: replyHeaders(row),
      time: row.time(),
    }),
};
