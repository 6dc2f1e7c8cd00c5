import type { Party } from '#contract/terms/live.ts';
import type { Services } from '#server/platform/services.ts';
import { readBody } from './body.ts';
import { contactOf, whyNoContact } from './contact.ts';
import { dial, dialTls, type DialContext } from './dial.ts';
import { queryDns } from './dns.ts';
import { explain, timedOut } from './explain.ts';
import { redirectOf, sendOnce, webUrl } from './http.ts';
import { type Network, systemNetwork } from './network.ts';
import {
  bracketed,
  type Endpoint,
  type HttpReply,
  type HttpRequest,
  type Outbound,
  OutboundError,
} from './outbound.ts';

/** On whose behalf a client calls, whom, and why. All of it goes in the log. */
export interface Purpose {
  tenantId: number;
  party: Party;
  /** Such as `crt.sh` or `webhook`. */
  service: string;
  /** What the other side learns of. */
  subject?: string;
  reason: string;
  /** Ends calls that are under way. */
  signal?: AbortSignal;
  onReply?(reply: HttpReply): void;
}

interface Attempt<Result> extends Pick<HttpRequest, 'slow' | 'referred'> {
  destination: string;
  work(context: DialContext): Promise<Result>;
  describe?(result: Result): string;
}

const MAX_REDIRECTS = 5;
const MAX_EXCHANGE_BYTES = 1024 ** 2;
const SLOW_FACTOR = 4;
const LEVEL_CHECK_MS = 500;
const LONGEST_DOWNLOAD_MS = 30 * 60_000;

const nameOf = ({ host, port }: Endpoint): string => `${bracketed(host)}:${port}`;

/** A client for one purpose. The contact level is read again before and during each call. */
export function openOutbound(
  services: Services,
  purpose: Purpose,
  network: Network = systemNetwork(services.config.outbound.dnsServers),
): Outbound {
  const { signal: stopping, onReply, ...logged } = purpose;
  const settings = services.config.outbound;

  const whyRefused = async (): Promise<string | null> =>
    whyNoContact(await contactOf(services, purpose.tenantId), purpose.party);

  async function call<Result>(attempt: Attempt<Result>): Promise<Result> {
    const { destination } = attempt;
    const refusal = await whyRefused();
    if (refusal) throw new OutboundError('refused', refusal);

    // Logged first, so that not even a crash lets something leave unrecorded.
    const { id } = await services.workspace
      .insertInto('outboundLog')
      .values({ ...logged, destination, at: Date.now(), outcome: 'started' })
      .returning('id')
      .executeTakeFirstOrThrow();
    const entry = services.workspace.updateTable('outboundLog').where('id', '=', id);

    const ending = new AbortController();
    const signal = stopping ? AbortSignal.any([ending.signal, stopping]) : ending.signal;
    const timeoutMs = settings.timeoutMs * (attempt.slow ? SLOW_FACTOR : 1);
    const timer = setTimeout(() => ending.abort(timedOut(destination, timeoutMs)), timeoutMs);
    const levelCheck = setInterval(async () => {
      const reason = await whyRefused().catch(() => null);
      if (reason) ending.abort(new OutboundError('refused', reason));
    }, LEVEL_CHECK_MS);
    const lastExtension = Date.now() + LONGEST_DOWNLOAD_MS;
    const extend = (): void => void (Date.now() < lastExtension && timer.refresh());
    try {
      const isTrustedName = purpose.party !== 'target' && !attempt.referred;
      const result = await attempt.work({ settings, network, signal, isTrustedName, extend });
      await entry.set({ outcome: 'answered', detail: attempt.describe?.(result) ?? '' }).execute();
      return result;
    } catch (error) {
      const failure = explain(signal.aborted ? signal.reason : error, destination, timeoutMs);
      await entry.set({ outcome: failure.outcome, detail: failure.message }).execute();
      throw failure;
    } finally {
      clearTimeout(timer);
      clearInterval(levelCheck);
      ending.abort();
    }
  }

  async function http(request: HttpRequest, redirected = 0): Promise<HttpReply> {
    const reply = await call({
      destination: webUrl(request.url).host,
      slow: request.slow,
      referred: request.referred,
      work: (context) => sendOnce(request, context),
      describe: ({ status }) => `HTTP ${status}`,
    });
    onReply?.(reply);
    const next = redirectOf(request, reply);
    if (!next) return reply;
    if (redirected < (request.redirects ?? MAX_REDIRECTS)) return http(next, redirected + 1);
    throw new OutboundError('failed', 'The address redirects too many times.');
  }

  return {
    http: (request) => http(request),
    withSocket: (endpoint, work) =>
      call({
        destination: nameOf(endpoint),
        work: async (context) => work((await dial(endpoint, context)).socket),
      }),
    exchange: (endpoint, text) =>
      call({
        destination: nameOf(endpoint),
        // One WHOIS server names the next.
        referred: true,
        async work(context) {
          const { socket } = await dial(endpoint, context);
          socket.write(text);
          return readBody(socket, { maxBytes: MAX_EXCHANGE_BYTES });
        },
      }),
    certificate: (endpoint) =>
      call({
        destination: nameOf(endpoint),
        async work(context) {
          const { socket, address } = await dialTls(endpoint, context, { anyCertificate: true });
          return { der: socket.getPeerCertificate().raw, address };
        },
      }),
    dns: (name, type) =>
      call({
        destination: settings.dnsServers[0] ?? 'DNS resolver',
        work: ({ signal }) => queryDns(settings.dnsServers, { name, type }, signal),
        describe: ({ length }) => `${type} ${name}: ${length} found`,
      }),
  };
}
