import { addressScope } from '#contract/values/addresses.ts';
import { addressKey, keyText, storableText } from '#server/records/keys.ts';
import { leaseFact } from '#server/records/lease.ts';
import type { Sink } from '#server/records/sink.ts';

/** A DHCP server's acknowledgement, as a log spells it. An offer or a request is no lease. */
export interface LoggedLease {
  time: number;
  address: string | null;
  mac: string | null;
  hostName?: string | null;
}

const MAX_NAME_BYTES = 253;

function readMac(text: string | null): string | null {
  const digits = text?.toLowerCase().replaceAll(/[:.-]/g, '') ?? '';
  if (!/^(?:[\da-f]{2}){6,20}$/.test(digits) || /^0+$/.test(digits)) return null;
  return digits.replaceAll(/(..)(?!$)/g, '$1:');
}

/** Notes which device was given an address. */
export function observeLease(sink: Sink, logged: LoggedLease): void {
  const machine = logged.address ? addressKey(logged.address) : null;
  if (!machine || addressScope(keyText(machine)) === 'blocked') {
    return sink.skip('DHCP message that gave no address');
  }

  // Some clients end their name with a NUL, as C does.
  const name = logged.hostName?.replaceAll('\0', '').trim();
  const hostName = name ? storableText(name, MAX_NAME_BYTES) : null;
  const mac = readMac(logged.mac);
  if (!mac && !hostName) return sink.skip('DHCP lease that names no device');

  const { time } = logged;
  sink.sighting({ ...leaseFact(machine, { mac, hostName }, time), time });
}
