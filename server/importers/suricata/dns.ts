import { observeRequest } from '#server/importers/contacts.ts';
import { observeAnswer } from '#server/importers/dns-answers.ts';
import { asList, asObject, asText, isObject, type JsonObject } from '#server/lib/json.ts';
import { Rejection, type Sink } from '#server/records/sink.ts';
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

function readRecord(sink: Sink, record: JsonObject, time: number): void {
  const name = asText(record.rrname) ?? '';
  const type = asText(record.rrtype) ?? '';
  const data = recordData(record.rdata ?? record.soa ?? record.srv);
  observeAnswer(sink, { name, type, data }, time);
}

/** `answers` and `grouped` say the same, and only the first gives each record's own name. */
function readAnswers(sink: Sink, dns: JsonObject, time: number): void {
  if (Array.isArray(dns.answers) && dns.answers.length > 0) {
    for (const record of dns.answers) readRecord(sink, asObject(record), time);
  } else if (isObject(dns.grouped)) {
    const name = queriedName(dns) ?? '';
    for (const [type, group] of Object.entries(dns.grouped)) {
      for (const data of asList(group)) {
        observeAnswer(sink, { name, type, data: recordData(data) }, time);
      }
    }
  } else if (dns.rdata !== undefined) {
    // Version 1 has a line for each record.
    readRecord(sink, dns, time);
  }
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
      if (isRequest || (!logsRequests && isFirstOfExchange(event, dns))) {
        const peers = readPeers(event, !isRequest && isFromServer(event, dns));
        observeRequest(sink, 'query', peers, queriedName(dns) ?? '', time);
      }
      if (!isRequest) readAnswers(sink, dns, time);
    };
  },
};
