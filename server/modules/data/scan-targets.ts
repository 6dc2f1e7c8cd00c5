import ipaddr from 'ipaddr.js';
import { readBlock } from '#contract/values/addresses.ts';
import { invalid } from '#server/platform/errors.ts';
import { requireTarget } from '#server/records/scanner-finding.ts';

const WIDEST_PREFIX = 20;

function hostsOf(target: string): string[] {
  const block = readBlock(target);
  if (block?.version === 4 && block.prefix >= WIDEST_PREFIX) {
    const [a, b, c = 0, d = 0] = ipaddr.parse(block.first).toByteArray();
    const size = 2 ** (32 - block.prefix);
    return Array.from({ length: size }, (_, index) =>
      [a, b, c + (index >> 8), d + (index & 255)].join('.'),
    );
  }
  try {
    const { hostname, address } = requireTarget(target, null);
    return [hostname ?? address ?? ''];
  } catch {
    const kinds = `a host, a URL, an address or an IPv4 block up to /${WIDEST_PREFIX}`;
    throw invalid(`"${target.slice(0, 60)}" is not ${kinds}.`, 'targets');
  }
}

/** The further hosts that a scan is declared complete for, or undefined if it is not declared so. */
export function declaredTargets(options: {
  complete?: boolean;
  targets?: string;
}): string[] | undefined {
  const targets = options.targets?.match(/[^\s,]+/g) ?? [];
  if (options.complete) return [...new Set(targets.flatMap(hostsOf))];
  if (targets.length > 0) {
    throw invalid('Only a scan that is declared complete takes targets.', 'targets');
  }
  return undefined;
}
