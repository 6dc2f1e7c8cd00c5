import type { Socket } from 'node:net';
import type { CallOutcome } from '#contract/terms/live.ts';

/** A call that did not end in an answer. Its message holds no URL, since URLs can hold keys. */
export class OutboundError extends Error {
  constructor(
    /** `refused` is by our own rules; `unreachable` suggests that there is no network. */
    readonly outcome: Exclude<CallOutcome, 'started' | 'answered'>,
    message: string,
  ) {
    super(message);
  }
}

export interface HttpRequest {
  url: string;
  method?: 'GET' | 'POST';
  /** Dropped, like the body, on a redirect to another origin. */
  headers?: Record<string, string>;
  body?: string;
  /** Five unless given. With 0, a redirect is the reply. */
  redirects?: number;
  maxBytes?: number;
  /** Keep the first `maxBytes` of a longer body instead of failing. */
  truncate?: boolean;
  /** Stream the body of a 200 to this file. The time cap then applies to a stall. */
  saveTo?: string;
  /** The service is known to be slow, so the call gets four times as long. */
  slow?: boolean;
  /** A reply chose this address, so a proxy is not trusted to resolve its name. */
  referred?: boolean;
  /** For looking at a site, never for sending it a secret. */
  anyCertificate?: boolean;
}

export interface HttpReply {
  status: number;
  /** Names are in lower case. */
  headers: [name: string, value: string][];
  body: Buffer;
  /** The address that answered, unless a proxy chose it. */
  address: string | null;
}

export interface Endpoint {
  host: string;
  port: number;
}

export type DnsType = 'A' | 'AAAA' | 'CNAME' | 'MX' | 'NS' | 'SOA' | 'TXT' | 'PTR';

/** The only way out. Each call is checked, capped and logged, and throws an `OutboundError`. */
export interface Outbound {
  /** Any status is a reply. */
  http(request: HttpRequest): Promise<HttpReply>;
  /** Sends a text and reads until the other side closes, as WHOIS does. */
  exchange(endpoint: Endpoint, text: string): Promise<Buffer>;
  /** The certificate that a server presents, whether or not it is trusted. */
  certificate(endpoint: Endpoint): Promise<{ der: Buffer; address: string | null }>;
  /** Each record's data; none if the name or the type does not exist. */
  dns(name: string, type: DnsType): Promise<string[]>;
  /** Lends an open TCP connection, and closes it when `work` ends or the time is up. */
  withSocket<Result>(
    endpoint: Endpoint,
    work: (socket: Socket) => Promise<Result>,
  ): Promise<Result>;
}

export function headerOf(reply: Pick<HttpReply, 'headers'>, name: string): string | null {
  return reply.headers.find(([each]) => each === name)?.[1] ?? null;
}

/** When a reply asks to be called again. `Retry-After` holds seconds or a date. */
export function retryTimeOf(reply: Pick<HttpReply, 'headers'>, now: number): number | null {
  const text = headerOf(reply, 'retry-after')?.trim() ?? '';
  const time = /^\d+$/.test(text) ? now + Number(text) * 1000 : Date.parse(text);
  return Number.isNaN(time) ? null : time;
}

export function endpointOf(url: URL, defaultPort: number): Endpoint {
  return { host: url.hostname.replace(/^\[|\]$/g, ''), port: Number(url.port || defaultPort) };
}

/** A host as it stands in a URL or before a port. */
export function bracketed(host: string): string {
  return host.includes(':') ? `[${host}]` : host;
}
