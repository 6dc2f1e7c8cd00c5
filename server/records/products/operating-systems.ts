import { addressKey, nameKey } from '#server/records/keys.ts';
import type { Target } from '#server/records/scanner-finding.ts';
import type { Sink } from '#server/records/sink.ts';

const FAMILIES = {
  windows: /\bwin(?:dows|32|64)\b/i,
  linux: /linux|ubuntu|debian|\bdeb\d|red ?hat|rhel|centos|\.el\d|suse|fedora|amzn|raspbian/i,
  bsd: /(?:free|open|net)bsd/i,
  macos: /\bmac ?os|\bos x\b/i,
};
export type SystemFamily = keyof typeof FAMILIES;

/** A `host-system` document, stored under its host name and its address. */
export interface HostSystem {
  address: string | null;
  /** More than one where the scanner could not decide. */
  families: SystemFamily[];
}

/** The families of operating systems that a banner, a CPE name or a scanner's guess mentions. */
export function familiesIn(text: string): SystemFamily[] {
  const words = text.replaceAll('_', ' ');
  return (Object.keys(FAMILIES) as SystemFamily[]).filter((name) => FAMILIES[name].test(words));
}

/** Records a scanner's guesses at a host's system. If one is of no known family, none is of use. */
export function addHostSystem(
  sink: Sink,
  { hostname, address }: Target,
  guesses: readonly string[],
  time: number | null,
): void {
  const families = guesses.map(familiesIn);
  if (families.length === 0 || families.some((each) => each.length === 0)) return;
  const body: HostSystem = { address, families: [...new Set(families.flat())].sort() };
  for (const key of [nameKey(hostname ?? ''), addressKey(address ?? '')]) {
    if (key) sink.document({ kind: 'host-system', key, time, body });
  }
}
