import { X509Certificate } from 'node:crypto';
import { Resolver } from 'node:dns';
import { existsSync, readFileSync } from 'node:fs';
import { InvalidArgumentError, type Option } from 'commander';
import { DEFAULT_OUTBOUND, type OutboundConfig } from '#server/platform/config.ts';
import { errorMessage, invalid } from '#server/platform/errors.ts';
import { readAllowance } from '#server/platform/outbound/address-rules.ts';
import { readList, setting } from './options.ts';

export interface OutboundOptions {
  allowOutbound?: string[];
  proxy?: string;
  extraCa?: string;
  dnsServers?: string[];
  outboundTimeout?: number;
  sourceAddresses?: Record<string, string>;
}

function readAllowList(text: string): string[] {
  const entries = readList(text);
  const wrong = entries.find((entry) => !readAllowance(entry));
  if (wrong) throw new InvalidArgumentError(`"${wrong}" is not a name, an address or a block.`);
  return entries;
}

function readProxy(text: string): string {
  if (/^https?:$/.test(URL.parse(text)?.protocol ?? '')) return text;
  throw new InvalidArgumentError('Give an address such as http://proxy.example.com:3128.');
}

function proxyOfEnvironment({ https_proxy, HTTPS_PROXY }: NodeJS.ProcessEnv): string | null {
  const text = https_proxy || HTTPS_PROXY;
  if (!text) return null;
  try {
    return readProxy(text.includes('://') ? text : `http://${text}`);
  } catch (error) {
    throw invalid(`HTTPS_PROXY names no HTTP proxy. ${errorMessage(error)}`);
  }
}

/** Node stops trusting this file's authorities as soon as a program names any of its own. */
function withAuthoritiesOfNode(
  pem: string,
  { NODE_EXTRA_CA_CERTS: path }: NodeJS.ProcessEnv,
): string {
  return path && existsSync(path) ? `${pem}\n${readFileSync(path, 'utf8')}` : pem;
}

function readAuthorities(path: string): string {
  try {
    const pem = readFileSync(path, 'utf8');
    void new X509Certificate(pem);
    return pem;
  } catch (error) {
    throw new InvalidArgumentError(`Give a file of PEM certificates. ${errorMessage(error)}`);
  }
}

function readDnsServers(text: string): string[] {
  const servers = readList(text);
  try {
    new Resolver().setServers(servers);
    return servers;
  } catch {
    throw new InvalidArgumentError('Give IP addresses, each with an optional port.');
  }
}

function readSeconds(text: string): number {
  if (Number(text) > 0 && Number(text) <= 3600) return Number(text) * 1000;
  throw new InvalidArgumentError('Give a number of seconds, up to 3600.');
}

function readSourceAddresses(text: string): Record<string, string> {
  const pairs = text.split(',').map((pair) => {
    const [, name, address] = /^\s*([\w.-]+)=(\w+:\/\/\S+)\s*$/.exec(pair) ?? [];
    if (name && address) return [name, address];
    throw new InvalidArgumentError('Give pairs such as epss=https://mirror.example.com/epss.csv.');
  });
  return Object.fromEntries(pairs);
}

export function outboundOptions(): Option[] {
  return [
    setting(
      '--allow-outbound <list>',
      'private names, addresses and blocks that may be called, as 10.0.5.0/24,misp.corp:443',
    ).argParser(readAllowList),
    setting('--proxy <url>', 'an HTTP proxy for outbound calls; HTTPS_PROXY by default').argParser(
      readProxy,
    ),
    setting('--extra-ca <file>', 'more authorities to trust, as PEM').argParser(readAuthorities),
    setting('--dns-servers <addresses>', 'the name servers to ask').argParser(readDnsServers),
    setting('--outbound-timeout <seconds>', 'how long one call may take; 30 by default').argParser(
      readSeconds,
    ),
    setting('--source-addresses <pairs>', 'mirrors of providers and feeds, as NAME=URL').argParser(
      readSourceAddresses,
    ),
  ];
}

export function toOutboundConfig(options: OutboundOptions, env = process.env): OutboundConfig {
  return {
    allow: options.allowOutbound ?? [],
    proxy: options.proxy ?? proxyOfEnvironment(env),
    noProxy: readList((env.no_proxy || env.NO_PROXY || '').replace(/\s+/g, ',')),
    extraCa: options.extraCa ? withAuthoritiesOfNode(options.extraCa, env) : null,
    dnsServers: options.dnsServers ?? [],
    timeoutMs: options.outboundTimeout ?? DEFAULT_OUTBOUND.timeoutMs,
    addresses: options.sourceAddresses ?? {},
  };
}
