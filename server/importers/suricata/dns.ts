import { type DnsAnswer, givesAddress, observeAnswer } from '#server/importers/dns-answers.ts';
import { observeLookup } from '#server/importers/events.ts';
import { asList, asObject, asText, isObject, type JsonObject } from '#server/lib/json.ts';
import { Rejection } from '#server/records/sink.ts';
import { type EveEvent, readPeers } from './event.ts';

const DNS_PORT = 53;
const MULTICAST_DNS_PORT = 5353;
const LOGGED_REQUEST = /"type":\s*"(?:query|request)"/;

/** Version 3 lists the questions; earlier ones have one, at the top. */
function queriedName(dns: JsonObject): string | null {
  return asText(Array.isArray(dns.queries) ? asObject(dns.queries[0]).rrname : dns.rrname);
}

/** SOA and SRV data are objects; all that is kept of them is the host. */
function recordData(data: unknown): string {
  return asText(isObject(data) ? (data.mname ?? data.name) : data) ?? '';
}

function readRecord(record: JsonObject): DnsAnswer {
  return {
    name: asText(record.rrname) ?? '',
    type: asText(record.rrtype) ?? '',
    data: recordData(record.rdata ?? record.soa ?? record.srv),
  };
}

/** `answers` and `grouped` say the same, and only the first gives each record's own name. */
function readAnswers(dns: JsonObject): DnsAnswer[] {
  if (Array.isArray(dns.answers) && dns.answers.length > 0) {
    return dns.answers.map((record) => readRecord(asObject(record)));
  }
  if (isObject(dns.grouped)) {
    const name = queriedName(dns) ?? '';
    return Object.entries(dns.grouped).flatMap(([type, group]) =>
      asList(group).map((data) => ({ name, type, data: recordData(data) })),
    );
  }
  // Version 1 has a line for each record.
  return dns.rdata === undefined ? [] : [readRecord(dns)];
}

/** Version 2 logs a reply in the direction of its request. */
function isFromServer(event: JsonObject, dns: JsonObject): boolean {
  const isFromDnsPort = event.src_port === DNS_PORT;
  return isFromDnsPort === (event.dest_port === DNS_PORT) ? dns.version !== 2 : isFromDnsPort;
}

export const dnsEvent: EveEvent = {
  type: 'dns',
  open(sink, head) {
    // An exchange is one contact: its request, or its reply where the sensor logs no requests.
    let logsRequests = LOGGED_REQUEST.test(head.text);
    let lastExchange = '';

    function isFirstOfExchange(event: JsonObject, dns: JsonObject): boolean {
      if (dns.rdata === undefined) return true;
      const previous = lastExchange;
      lastExchange = `${asText(event.flow_id)} ${asText(dns.id)}`;
      return lastExchange !== previous;
    }

    return (event, time) => {
      const { dns } = event;
      if (!isObject(dns)) throw new Rejection('dns is missing');
      if (event.dest_port === MULTICAST_DNS_PORT && event.src_port === MULTICAST_DNS_PORT) {
        sink.skip('multicast DNS lookup');
        return;
      }
      const isRequest = dns.type === 'query' || dns.type === 'request';
      logsRequests ||= isRequest;
      const isQuery = isRequest || (!logsRequests && isFirstOfExchange(event, dns));
      const answers = isRequest ? [] : readAnswers(dns);
      if (!sink.dropsEvents) {
        observeLookup(sink, isQuery ? 'query' : 'answer', {
          time,
          peers: readPeers(event, !isRequest && isFromServer(event, dns)),
          name: queriedName(dns),
          answers: answers.filter(({ type }) => givesAddress(type)).map(({ data }) => data),
        });
      }
      for (const answer of answers) observeAnswer(sink, answer, time);
    };
  },
};
