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
  /** False runs jobs and heavy reads on the calling thread, as commands and most tests do. */
  threads: boolean;
  /** Shown on the sign-in page of the throwaway demo. */
  demoSignIn: { email: string; password: string } | null;
}

export const DEFAULT_PORT = 8420;

export function makeConfig(settings: Partial<Config> & { dataDir: string }): Config {
  return {
    baseUrl: `http://127.0.0.1:${DEFAULT_PORT}`,
    allowedHosts: [],
    trustedProxies: [],
    offline: false,
    threads: false,
    demoSignIn: null,
    ...settings,
  };
}
