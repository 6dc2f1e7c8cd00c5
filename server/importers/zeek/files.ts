import { observeRequest, type Peers } from '#server/importers/events.ts';
import { readFingerprint } from '#server/records/certificates/certificate-from-fields.ts';
import { readFlag, readNumber, readPeers, type ZeekLog, type ZeekRow } from './log.ts';

/** Before Zeek 5.1 a row lists a file's senders and receivers, and names no connection's ends. */
function peersOf(row: ZeekRow, isFromClient: boolean): Peers[] {
  const peers = readPeers(row);
  if (peers.client) return [peers];

  const [senders, receivers] = [row.list('tx_hosts'), row.list('rx_hosts')];
  const [clients, [server = null]] = isFromClient ? [senders, receivers] : [receivers, senders];
  return clients.map((client) => ({ client, server }));
}

/** Zeek hashes each certificate of a handshake as a file, even where it hashes no other file. */
function identify(row: ZeekRow): Record<string, string | null> {
  const [md5, sha1, sha256] = [row.text('md5'), row.text('sha1'), row.text('sha256')];
  if (row.text('source') !== 'SSL') return { md5, sha1, sha256 };
  return { certificate: readFingerprint(sha1, 40) ?? readFingerprint(sha256, 64) };
}

export const filesLog: ZeekLog = {
  path: 'files',
  recognises: (has) => has('fuid') && has('seen_bytes'),
  open: (sink) => (row) => {
    const time = row.time();
    const isFromClient = readFlag(row, 'is_orig') ?? false;
    const size = readNumber(row, 'total_bytes') ?? readNumber(row, 'seen_bytes');
    const transfers = peersOf(row, isFromClient);
    if (transfers.length === 0) sink.skip('file from no connection');

    for (const peers of transfers) {
      observeRequest(sink, 'file', {
        time,
        peers,
        port: readNumber(row, 'id.resp_p'),
        clientBytes: isFromClient ? size : null,
        serverBytes: isFromClient ? null : size,
        ...identify(row),
      });
    }
  },
};
