import { readShodanBanner } from '#server/importers/hosts/shodan.ts';
import { asList } from '#server/lib/json.ts';
import { ipAddress, type Provider } from './provider.ts';
import { isUnknown, jsonObject, requireListIn, requireOk, withheldRecords } from './replies.ts';
import { joinPath, ServiceFault } from './service.ts';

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
  perSecond: 1,
  subjectOf: ipAddress,

  async *ask({ subject, address, key, outbound }) {
    const path = `shodan/host/${subject.text}?${new URLSearchParams({ key })}`;
    const reply = await outbound.http({ url: joinPath(address, path) });
    if (isUnknown(reply, /no information/i)) return;
    // A free key is refused some hosts and not others, so the key itself is good.
    if (reply.status === 403 && /membership/i.test(reply.body.toString())) {
      throw new ServiceFault('cut-short', 'It shows this host only to paying members.');
    }
    const body = jsonObject(requireOk(reply));
    const banners = requireListIn(body, 'data');
    if (banners.length === 0 && asList(body.ports).length > 0) throw withheldRecords();
    yield banners;
  },

  reader: (sink) => (banner) => readShodanBanner(sink, banner),
};
