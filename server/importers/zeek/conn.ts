import { observeConnection } from '#server/importers/contacts.ts';
import { readFlag, readPeers, type ZeekLog } from './log.ts';

export const connLog: ZeekLog = {
  path: 'conn',
  recognises: (has) => has('conn_state'),
  open: (sink) => (row) => {
    const peers = readPeers(row);
    peers.clientIsLocal = readFlag(row, 'local_orig');
    peers.serverIsLocal = readFlag(row, 'local_resp');
    observeConnection(sink, peers, row.time());
  },
};
