import { sendCertificate } from '#server/importers/certificates/send-certificate.ts';
import { observeRequest } from '#server/importers/events.ts';
import { asNumber, asObject, asText, asTexts } from '#server/lib/json.ts';
import { type EveEvent, readPeers } from './event.ts';

/** TLS 1.3 and resumed sessions show no certificate, and leave only the event. */
export const tlsEvent: EveEvent = {
  type: 'tls',
  open: (sink) => (event, time) => {
    const tls = asObject(event.tls);
    const peers = readPeers(event);
    const host = asText(tls.sni);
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
    const port = asNumber(event.dest_port);
    observeRequest(sink, 'tls', {
      time,
      peers,
      name: host,
      port,
      certificate: sendCertificate(sink, certificate, { time, address: peers.server, host, port }),
      ja3: asText(asObject(tls.ja3).hash),
      ja3s: asText(asObject(tls.ja3s).hash),
      ja4: asText(tls.ja4),
    });
  },
};
