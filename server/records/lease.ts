import { HOUR_MS } from '#contract/time.ts';
import type { Fact } from './fact.ts';
import { type Key, keyText, textKey } from './keys.ts';

/** Who was given an address by DHCP. */
export interface Device {
  mac: string | null;
  hostName: string | null;
}

/**
 * The hour is part of the fact. A month's row has one first and last time, which could not say
 * who held an address that went from one device to another and back.
 */
export function leaseFact(machine: Key, { mac, hostName }: Device, time: number): Fact {
  const value = textKey(`${Math.floor(time / HOUR_MS)} ${hostName ?? ''}`);
  return { kind: 'lease', subject: machine, attribute: mac ?? '', value };
}

export function deviceOf({ attribute, value }: Fact): Device {
  const text = keyText(value);
  return { mac: attribute || null, hostName: text.slice(text.indexOf(' ') + 1) || null };
}
