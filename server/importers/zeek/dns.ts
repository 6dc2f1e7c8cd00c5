import { readAddress } from '#contract/values/addresses.ts';
import { observeAnswer, recordType } from '#server/importers/dns-answers.ts';
import { observeLookup } from '#server/importers/events.ts';
import { queriedNameKey } from '#server/records/keys.ts';
import type { Sink } from '#server/records/sink.ts';
import { readPeers, type ZeekLog, type ZeekRow } from './log.ts';

/** Zeek logs these as DNS, but their names are local and their replies answer other questions. */
const LOCAL_PROTOCOLS = new Map([
  ['137', 'NetBIOS'],
  ['5353', 'multicast DNS'],
  ['5355', 'LLMNR'],
]);
const ASKS_FOR_A_NAME = new Set(['CNAME', 'NS', 'MX', 'PTR', 'SRV', 'SOA']);
const TEXT_RECORD = /^(TXT|SPF) \d+ ?/;
/** Zeek writes other records as a summary: `RRSIG 1 example.com`, `NSEC3`, `<unknown type=65>`. */
const SUMMARY = /^(?:<unknown type=(\d+)>|([A-Z][A-Z0-9]+)(?::? |$))/;
const REVERSE_NAME = /\.(?:in-addr|ip6)\.arpa$/i;

/** Joins the strings of `TXT 3 abc TXT 2 de`. Their lengths tell a seam from text that looks like one. */
function joinStrings(answer: string): string {
  const strings: Buffer[] = [];
  let rest = Buffer.from(answer);
  while (rest.length > 0) {
    const start = /^ ?(?:TXT|SPF) (\d+) ?/.exec(rest.toString('latin1', 0, 16));
    // Where Zeek has escaped some bytes, the lengths no longer fit.
    if (!start) return answer.replace(/(?:^| )(?:TXT|SPF) \d+ ?/g, '');
    const end = start[0].length + Number(start[1]);
    strings.push(rest.subarray(start[0].length, end));
    rest = rest.subarray(end);
  }
  return Buffer.concat(strings).toString();
}

/** The log gives no type for each answer. A name that is not what was asked for is an alias. */
function typeOfName(name: string, asked: string | null, answers: string[]): string | null {
  if (asked === 'PTR' && REVERSE_NAME.test(name)) return 'CNAME';
  if (asked === null) return answers.some((answer) => readAddress(answer)) ? 'CNAME' : null;
  if (asked === '*' || asked === 'ANY' || asked.endsWith('XFR') || asked === 'TYPE255') return null;
  return ASKS_FOR_A_NAME.has(asked) ? asked : 'CNAME';
}

/**
 * Aliases come first, and the records of one set share a TTL (RFC 2181, 5.2). A name before the
 * last change of TTL is therefore an alias on the way to what was asked for.
 */
function lastAliasIn(answers: string[], ttls: string[]): number {
  if (ttls.length !== answers.length) return -1;
  const isName = (data: string): boolean => !readAddress(data) && !SUMMARY.test(data);
  const ttlOfSet = ttls[answers.findLastIndex(isName)];
  return answers.findLastIndex((data, index) => isName(data) && ttls[index] !== ttlOfSet);
}

function askedType(row: ZeekRow): string | null {
  const type = row.text('qtype_name') ?? row.text('qtype');
  return type === null ? null : recordType(type);
}

function readAnswers(
  sink: Sink,
  row: ZeekRow,
  name: string,
  answers: string[],
  time: number,
): void {
  const mayHideAlias = answers.length > 1 && ASKS_FOR_A_NAME.has(askedType(row) ?? '');
  const lastAlias = mayHideAlias ? lastAliasIn(answers, row.list('TTLs')) : -1;
  for (const [index, data] of answers.entries()) {
    if (readAddress(data)) {
      observeAnswer(sink, { name, type: data.includes(':') ? 'AAAA' : 'A', data }, time);
      continue;
    }
    const textType = TEXT_RECORD.exec(data)?.[1];
    if (textType) {
      observeAnswer(sink, { name, type: textType, data: joinStrings(data) }, time);
      continue;
    }
    const summary = SUMMARY.exec(data);
    const type = summary
      ? null
      : typeOfName(data, index <= lastAlias ? 'CNAME' : askedType(row), answers);
    if (type) observeAnswer(sink, { name, type, data }, time);
    else if (summary) {
      sink.skip(`${summary[2] ?? recordType(summary[1] ?? '')} records are not kept`);
    } else sink.skip('DNS answer of no known type');
  }
}

export const dnsLog: ZeekLog = {
  path: 'dns',
  recognises: (has) => has('trans_id') || (has('query') && (has('answers') || has('qtype_name'))),
  open: (sink) => (row) => {
    const time = row.time();
    const query = row.text('query');
    const localProtocol = LOCAL_PROTOCOLS.get(row.text('id.resp_p') ?? '');
    if (localProtocol) {
      sink.skip(`${localProtocol} lookup`);
    } else if (query === null || !queriedNameKey(query)) {
      sink.skip('DNS query for no valid name');
    } else {
      const answers = row.list('answers');
      observeLookup(sink, 'query', { time, peers: readPeers(row), name: query, answers });
      readAnswers(sink, row, query, answers, time);
    }
  },
};
