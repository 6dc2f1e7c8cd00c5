import { addWebRequest } from '#server/importers/hosts/web-request.ts';
import type { Headers } from '#server/records/banners.ts';
import { readNumber, readPeers, type ZeekLog, type ZeekRow } from './log.ts';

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
      port: readNumber(row, 'id.resp_p'),
      method: row.text('method'),
      host: row.text('host'),
      path: row.text('uri'),
      referrer: row.text('referrer'),
      headers: replyHeaders(row),
      clientBytes: readNumber(row, 'request_body_len'),
      serverBytes: readNumber(row, 'response_body_len'),
      time: row.time(),
    }),
};
