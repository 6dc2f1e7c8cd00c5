import { observeConnection } from '#server/importers/events.ts';
import { readFlag, readNumber, readPeers, type ZeekLog } from './log.ts';

export const connLog: ZeekLog = {
  path: 'conn',
  recognises: (has) => has('conn_state'),
  open: (sink) => (row) => {
    const peers = readPeers(row);
    peers.clientIsLocal = readFlag(row, 'local_orig');
    peers.serverIsLocal = readFlag(row, 'local_resp');
    observeConnection(sink, {
      time: row.time(),
      peers,
      port: readNumber(row, 'id.resp_p'),
      clientBytes: readNumber(row, 'orig_bytes'),
      serverBytes: readNumber(row, 'resp_bytes'),
    });
  },
};
