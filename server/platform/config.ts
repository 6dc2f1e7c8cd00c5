/** How calls to the outside are made, where they are allowed at all. */
export interface OutboundConfig {
  /** Names, addresses and blocks that may be dialled although they are not public. */
  allow: string[];
  proxy: string | null;
  /** Names, addresses and blocks that are dialled without the proxy, as in `NO_PROXY`. */
  noProxy: string[];
  /** PEM certificates to trust besides the usual ones. */
  extraCa: string | null;
  /** None stands for the machine's own. */
  dnsServers: string[];
  timeoutMs: number;
  /** Base addresses of providers and feeds, by name, in place of the built-in ones. */
  addresses: Record<string, string>;
}

export const DEFAULT_OUTBOUND: OutboundConfig = {
  allow: [],
  proxy: null,
  noProxy: [],
  extraCa: null,
  dnsServers: [],
  timeoutMs: 30_000,
  addresses: {},
};

export interface BackupConfig {
  /** Null stands for `backups` in the data folder. */
  folder: string | null;
  everyHours: number | null;
  keep: number;
}

export const DEFAULT_BACKUPS: BackupConfig = { folder: null, everyHours: null, keep: 7 };

/** Plain data, so that it can be handed to worker threads. */
export interface Config {
  dataDir: string;
  /** Where people reach the server, with no trailing slash. Every link starts with it. */
  baseUrl: string;
  /** Names, beside that of the base address, by which the server may be called. */
  allowedHosts: string[];
  /** Addresses of reverse proxies whose `X-Forwarded-For` is believed. */
  trustedProxies: string[];
  /** Forbids all outbound contact. */
  offline: boolean;
  outbound: OutboundConfig;
  backups: BackupConfig;
  logRequests: boolean;
  /** False runs jobs and heavy reads on the calling thread, as commands and most tests do. */
  threads: boolean;
  /** Shown on the sign-in page of the throwaway demo. */
  demoSignIn: { email: string; password: string } | null;
  sso: SsoConfig | null;
}

export interface SsoConfig {
  issuer: string;
  clientId: string;
  clientSecret: string | null;
}

export const DEFAULT_PORT = 8420;

export function makeConfig(settings: Partial<Config> & { dataDir: string }): Config {
  return {
    baseUrl: `http://127.0.0.1:${DEFAULT_PORT}`,
    allowedHosts: [],
    trustedProxies: [],
    offline: false,
    outbound: DEFAULT_OUTBOUND,
    backups: DEFAULT_BACKUPS,
    logRequests: false,
    threads: false,
    demoSignIn: null,
    sso: null,
    ...settings,
  };
}
