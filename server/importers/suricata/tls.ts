import { sendCertificate } from '#server/importers/certificates/send-certificate.ts';
import { observeRequest } from '#server/importers/contacts.ts';
import { asObject, asText, asTexts } from '#server/lib/json.ts';
import { type EveEvent, readPeers } from './event.ts';

/** TLS 1.3 and resumed sessions show no certificate, and leave only the contact. */
export const tlsEvent: EveEvent = {
  type: 'tls',
  open: (sink) => (event, time) => {
    const tls = asObject(event.tls);
    const peers = readPeers(event);
    const host = asText(tls.sni);
    if (host) observeRequest(sink, 'tls', peers, host, time);

    const certificate = {
      encoded: asText(tls.certificate) ?? asTexts(tls.chain)[0],
      sha1: tls.fingerprint,
      serial: tls.serial,
      subject: tls.subject,
      issuer: tls.issuerdn,
      names: tls.subjectaltname,
      notBefore: tls.notbefore,
      notAfter: tls.notafter,
    };
    const port = asText(event.dest_port);
    sendCertificate(sink, certificate, { time, address: peers.server, host, port });
  },
};
