import { readInternetDb } from '#server/importers/hosts/internetdb.ts';
import { ipAddress, type Provider } from './provider.ts';
import { isUnknown, jsonObject, requireOk, unexpected } from './replies.ts';
import { joinPath } from './service.ts';

export const internetDb: Provider = {
  name: 'internetdb',
  label: 'Shodan InternetDB',
  description: 'Open ports, software and possible CVEs of an address, refreshed weekly.',
  website: 'https://internetdb.shodan.io/',
  address: 'https://internetdb.shodan.io',
  terms: 'It is free for non-commercial use only.',
  party: 'provider',
  sourceKind: 'scan',
  topics: ['hosts'],
  perMinute: 60,
  subjectOf: ipAddress,

  async *ask({ subject, address, outbound }) {
    const reply = await outbound.http({ url: joinPath(address, subject.text) });
    if (isUnknown(reply, /no information/i)) return;
    const host = jsonObject(requireOk(reply, { keyed: false }));
    if (!Array.isArray(host.ports) || !host.ports.every(Number.isInteger)) throw unexpected('');
    yield [host];
  },

  reader: (sink, answer) => (host) => readInternetDb(sink, host, answer.time),
};
