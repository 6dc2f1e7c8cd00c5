import { type Key, parentKeys } from '#server/records/keys.ts';
import type { Pointers } from './pointers.ts';
import type { Territory } from './territory.ts';

/** So many names of a zone with one answer, and nothing else known of them, look like a wildcard. */
const CROWD = 50;

/** Names that people really use, and that are kept even where a wildcard would explain them. */
const USUAL_LABEL =
  /\.(?:www|mail|smtp|webmail|vpn|remote|api|app|portal|login|sso|admin|dev|test|staging|shop|blog|docs|support|status|cdn|ftp)\d?\.$/;

export const wildcardOf = (zone: Key): Key => `${zone}*.` as Key;

/** The zones whose wildcard, stored or inferred, gives one answer. */
function zonesAnswering({ own }: Pointers, territory: Territory): Set<Key> {
  const counts = new Map<Key, number>();
  for (const { name } of own) {
    const zones = parentKeys(name);
    if (name.endsWith('.*.') && zones[0]) counts.set(zones[0], CROWD);
    if (own.length < CROWD) continue;
    for (const zone of zones) counts.set(zone, (counts.get(zone) ?? 0) + 1);
  }
  const crowded = [...counts].filter(
    ([zone, count]) => count >= CROWD && territory.ownerOfName(zone),
  );
  return new Set(crowded.map(([zone]) => zone));
}

export class Wildcards {
  /** Our names that have an answer which some wildcard gives. */
  readonly names = new Set<Key>();
  private readonly zonesByAnswer = new Map<Key, Set<Key>>();

  constructor(pointers: ReadonlyMap<Key, Pointers>, territory: Territory) {
    for (const [answer, names] of pointers) {
      const zones = zonesAnswering(names, territory);
      if (zones.size === 0) continue;
      this.zonesByAnswer.set(answer, zones);
      for (const { name } of names.own) this.names.add(name);
    }
  }

  gives(answer: Key): boolean {
    return this.zonesByAnswer.has(answer);
  }

  /** The nearest zone whose wildcard gives every answer that this name has. */
  zoneExplaining(name: Key, answers: readonly Key[]): Key | undefined {
    if (this.zonesByAnswer.size === 0 || answers.length === 0) return undefined;
    if (USUAL_LABEL.test(name)) return undefined;
    const gives = (zone: Key, answer: Key): boolean =>
      this.zonesByAnswer.get(answer)?.has(zone) ?? false;
    return parentKeys(name).find((zone) => answers.every((answer) => gives(zone, answer)));
  }
}
