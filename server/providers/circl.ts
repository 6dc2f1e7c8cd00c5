import { readName } from '#contract/values/names.ts';
import { areSwapped, cofReader } from '#server/importers/dns/cof.ts';
import { asText, type JsonObject } from '#server/lib/json.ts';
import { headerOf } from '#server/platform/outbound/outbound.ts';
import { nameOrAddress, pagesOf, type Provider } from './provider.ts';
import { isWebPage, parseJson, requireList, requireOk, unexpected } from './replies.ts';
import { basicAuthorization, joinPath, ServiceFault } from './service.ts';

const PAGE_SIZE = '1000';
const PAGES = 5;
const ADDRESS = 'https://www.circl.lu/pdns';

/**
 * CIRCL has the owner in `rdata` and the answer in `rrname`, against the format. Another server may
 * keep to the format, so there the side that holds the name asked for tells which it does.
 */
function isReplySwapped(items: JsonObject[], subject: string, address: string): boolean {
  const holdsSubject = ({ rdata }: JsonObject): boolean =>
    readName(asText(rdata) ?? '') === subject;
  return areSwapped(items) ?? (address === ADDRESS || items.some(holdsSubject));
}

function swapBack(item: JsonObject): JsonObject {
  return Array.isArray(item.rdata) ? item : { ...item, rrname: item.rdata, rdata: item.rrname };
}

export const circl: Provider = {
  name: 'circl',
  label: 'CIRCL',
  description: 'Passive DNS, for partners that CIRCL has vetted.',
  website: 'https://www.circl.lu/services/passive-dns/',
  address: ADDRESS,
  key: { label: 'User and password, as user:password', required: true },
  party: 'provider',
  sourceKind: 'provider',
  topics: ['dns'],
  perMinute: 30,
  subjectOf: nameOrAddress,

  async *ask({ subject, address, key, outbound }) {
    let troubled = false;
    let isSwapped: boolean | undefined;
    yield* pagesOf(PAGES, async (cursor) => {
      const headers = {
        authorization: basicAuthorization(key),
        // Otherwise CIRCL resolves the name, which its owner can see.
        'dribble-disable-active-query': '1',
        'dribble-paginate-count': PAGE_SIZE,
        ...(cursor && { 'dribble-paginate-cursor': cursor }),
      };
      const url = joinPath(address, `query/${subject.text}`);
      const reply = requireOk(await outbound.http({ url, headers }));
      const text = reply.body.toString();
      if (isWebPage(text)) throw unexpected(text);
      troubled ||= /\w/.test(headerOf(reply, 'x-dribble-errors') ?? '');
      const lines = text.split('\n').filter((line) => line.trim() !== '');
      const items = requireList(lines.map(parseJson));
      isSwapped ??= isReplySwapped(items, subject.text, address);
      return {
        items: isSwapped ? items.map(swapBack) : items,
        next: headerOf(reply, 'x-dribble-cursor'),
      };
    });
    if (troubled) throw new ServiceFault('failed', 'It says that its reply is incomplete.');
  },

  reader: (sink) => cofReader(sink, []),
};
