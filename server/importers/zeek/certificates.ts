import {
  sendAlias,
  sendCertificate,
  sendPresentation,
} from '#server/importers/certificates/send-certificate.ts';
import { observeRequest } from '#server/importers/events.ts';
import { readFingerprint } from '#server/records/certificates/certificate-from-fields.ts';
import { ZEEK_FILE } from '#server/records/certificates/certificate-identity.ts';
import { Rejection } from '#server/records/sink.ts';
import { readFlag, readNumber, readPeers, type ZeekLog } from './log.ts';

// ssl.log says who presented a certificate and x509.log what is in it. They refer to each other
// by fingerprint since Zeek 4.1, and before that by the id of a file, new with each connection.

function referenceId(reference: string): string {
  return readFingerprint(reference, 64) ?? readFingerprint(reference, 40) ?? ZEEK_FILE + reference;
}

export const sslLog: ZeekLog = {
  path: 'ssl',
  recognises: (has) => has('id.resp_h') && (has('resumed') || has('cipher') || has('server_name')),
  open: (sink) => (row) => {
    const time = row.time();
    const peers = readPeers(row);
    const host = row.text('server_name');
    const [leaf] = [...row.list('cert_chain_fps'), ...row.list('cert_chain_fuids')];
    const certificate = leaf ? referenceId(leaf) : null;
    const port = readNumber(row, 'id.resp_p');
    observeRequest(sink, 'tls', {
      time,
      peers,
      name: host,
      port,
      certificate,
      // Packages add these three.
      ja3: row.text('ja3'),
      ja3s: row.text('ja3s'),
      ja4: row.text('ja4'),
    });
    if (certificate) {
      sendPresentation(sink, certificate, { time, address: peers.server, host, port });
    }
  },
};

export const x509Log: ZeekLog = {
  path: 'x509',
  recognises: (has) => has('certificate.serial') || has('certificate.subject'),
  open: (sink) => (row) => {
    const time = row.time();
    const fingerprint = row.text('fingerprint');
    const certificate = {
      encoded: row.text('cert'),
      sha1: fingerprint,
      sha256: fingerprint,
      serial: row.text('certificate.serial'),
      version: row.text('certificate.version'),
      subject: row.text('certificate.subject'),
      issuer: row.text('certificate.issuer'),
      names: [...row.list('san.dns'), ...row.list('san.ip'), ...row.list('san.email')],
      notBefore: row.text('certificate.not_valid_before'),
      notAfter: row.text('certificate.not_valid_after'),
      keyType: row.text('certificate.key_type'),
      keyBits: row.text('certificate.key_length'),
      signatureAlgorithm: row.text('certificate.sig_alg'),
      isAuthority: readFlag(row, 'basic_constraints.ca'),
    };
    const id = sendCertificate(sink, certificate, { time });
    if (!id) throw new Rejection('it describes no certificate');
    const reference = referenceId(fingerprint ?? row.text('id') ?? '');
    if (reference.startsWith(ZEEK_FILE)) sendAlias(sink, id, reference, time);
  },
};
