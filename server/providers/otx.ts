import { splitName } from '#contract/values/domains.ts';
import type { Value } from '#contract/values/values.ts';
import { asNumber } from '#server/lib/json.ts';
import { sendDnsSpan } from './passive-dns.ts';
import { nameOrAddress, type Provider } from './provider.ts';
import { jsonObject, requireListIn, requireOk, withheldRecords } from './replies.ts';
import { joinPath, ServiceFault } from './service.ts';
import { askSlowService } from './slow-service.ts';

function indicatorType(value: Value): string {
  if (value.type === 'ip') return `IPv${value.version}`;
  return splitName(value.text).kind === 'domain' ? 'domain' : 'hostname';
}

export const otx: Provider = {
  name: 'otx',
  label: 'AlienVault OTX',
  description: 'Passive DNS from the Open Threat Exchange.',
  website: 'https://otx.alienvault.com/',
  address: 'https://otx.alienvault.com/api/v1',
  key: { label: 'API key', required: true },
  terms: 'The free key is for non-commercial use.',
  party: 'provider',
  sourceKind: 'provider',
  topics: ['dns'],
  perMinute: 100,
  subjectOf: nameOrAddress,

  async *ask({ subject, address, key, outbound }) {
    const reply = await askSlowService(outbound, {
      url: joinPath(address, `indicators/${indicatorType(subject)}/${subject.text}/passive_dns`),
      headers: { 'x-otx-api-key': key },
    });
    const body = jsonObject(requireOk(reply));
    const items = requireListIn(body, 'passive_dns');
    yield items.filter((item) => item.address !== 'NXDOMAIN');
    if ((asNumber(body.count) ?? 0) > items.length) {
      if (items.length === 0) throw withheldRecords();
      throw new ServiceFault('cut-short', 'It holds more records than it sends.');
    }
  },

  reader: (sink) => (item) => {
    const { hostname: name, record_type: type, address: data, first, last } = item;
    sendDnsSpan(sink, { name, type, data, first, last });
  },
};
