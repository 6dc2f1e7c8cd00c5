import { sendCertificate } from '#server/importers/certificates/send-certificate.ts';
import { asText } from '#server/lib/json.ts';
import { endpointOf } from '#server/platform/outbound/outbound.ts';
import { Rejection } from '#server/records/sink.ts';
import { nameOrAddress, type Provider, targetUrl } from './provider.ts';

export const directTls: Provider = {
  name: 'live-tls',
  label: 'TLS certificate',
  description: 'Connects to the host and reads the certificate that it presents.',
  website: null,
  address: 'https://{host}',
  party: 'target',
  sourceKind: 'scan',
  topics: ['certificates'],
  perMinute: 120,
  freshMs: 60 * 60_000,
  subjectOf: nameOrAddress,

  async *ask(call) {
    const endpoint = endpointOf(targetUrl(call), 443);
    const { der, address } = await call.outbound.certificate(endpoint);
    yield [{ encoded: der.toString('base64'), address, port: endpoint.port }];
  },

  reader: (sink, answer) => (item) => {
    const { subject: host, time } = answer;
    const seen = { host, time, address: asText(item.address), port: asText(item.port) };
    if (!sendCertificate(sink, { encoded: asText(item.encoded) }, seen)) {
      throw new Rejection('the certificate cannot be read');
    }
  },
};
