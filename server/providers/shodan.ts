import { readShodanBanner } from '#server/importers/hosts/shodan.ts';
import { ipAddress, type Provider } from './provider.ts';
import { isUnknown, jsonObject, requireList, requireOk } from './replies.ts';
import { joinPath } from './service.ts';

export const shodan: Provider = {
  name: 'shodan',
  label: 'Shodan',
  description: 'Open ports of an address, with banners, software and certificates.',
  website: 'https://www.shodan.io/',
  address: 'https://api.shodan.io',
  key: { label: 'API key', required: true },
  party: 'provider',
  sourceKind: 'scan',
  topics: ['hosts', 'certificates'],
  perMinute: 50,
  subjectOf: ipAddress,

  async *ask({ subject, address, key, outbound }) {
    const path = `shodan/host/${subject.text}?${new URLSearchParams({ key })}`;
    const reply = await outbound.http({ url: joinPath(address, path) });
    if (isUnknown(reply, /no information/i)) return;
    yield requireList(jsonObject(requireOk(reply)).data);
  },

  reader: (sink) => (banner) => readShodanBanner(sink, banner),
};
