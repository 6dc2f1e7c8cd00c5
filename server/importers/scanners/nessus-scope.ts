import type { Target } from '#server/records/scanner-finding.ts';
import { addVisit, resultId } from '#server/records/scanner-visits.ts';
import type { Sink } from '#server/records/sink.ts';
import type { NessusItem } from './nessus-items.ts';

/** What an export says of a scan outside its results. */
export interface NessusSettings {
  policy?: string | null;
  portRange?: string | null;
  checkList?: string | null;
  loggedIn?: boolean;
  /** The scan of the host has a start but no end. */
  isUnfinished?: boolean;
}

export type ItemOutline = Pick<
  NessusItem,
  'plugin' | 'check' | 'severity' | 'port' | 'protocol' | 'hasPassed'
> & {
  output: string;
};

export const SCAN_INFORMATION = '19506';
export const PING = '10180';
const LOGIN_FAILED = '21745';
/** A fragile device was left alone, or ports stopped answering during the scan. */
const CUT_SHORT = new Set(['11933', '10919']);
/** These report on a host that never answered, too: name lookups, traceroute and notes on logins. */
const NEED_NO_ANSWER = new Set([
  SCAN_INFORMATION,
  LOGIN_FAILED,
  '12053',
  '46215',
  '10287',
  '110723',
  '117886',
]);

function isAnswer({ plugin, output }: ItemOutline): boolean {
  return plugin === PING ? !/\bdead\b/i.test(output) : !NEED_NO_ANSWER.has(plugin);
}

/** Records what the scan of one host could have found. One that did not answer was not scanned. */
export function addNessusVisit(
  sink: Sink,
  target: Target,
  items: ItemOutline[],
  settings: NessusSettings,
  time: number | null,
): void {
  if (!items.some(isAnswer)) return;
  const information = items.find(({ plugin }) => plugin === SCAN_INFORMATION)?.output ?? '';
  const stated = (label: string): string | undefined =>
    new RegExp(`${label} : *(.*\\S)`, 'i').exec(information)?.[1];

  const claimsLogin = settings.loggedIn ?? /^yes/i.test(stated('Credentialed checks') ?? '');
  const range = stated('Port range') ?? settings.portRange;
  const ports = items.flatMap(({ protocol, port }) => (port === null ? [] : `${protocol}/${port}`));
  const scope = {
    policy: stated('Scan policy used') ?? settings.policy ?? null,
    checkList: settings.checkList ?? null,
    loggedIn: claimsLogin && !items.some(({ plugin }) => plugin === LOGIN_FAILED),
    portRange: range?.replace(/^all$/i, '1-65535') ?? null,
    openPorts: [...new Set(ports)],
  };

  const isWhole = !settings.isUnfinished && !items.some(({ plugin }) => CUT_SHORT.has(plugin));
  // An audit's check that ended in an error or a warning has not passed.
  const flaws = items.filter(
    ({ severity, hasPassed }) => severity !== 'info' || hasPassed === false,
  );
  const found = [
    ...new Set([...flaws, ...items.map((item) => ({ ...item, check: '' }))].map(resultId)),
  ];
  addVisit(sink, { ...target, tool: 'nessus', run: time, found, ...(isWhole && { scope }) }, time);
}
