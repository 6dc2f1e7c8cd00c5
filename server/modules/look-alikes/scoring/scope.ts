import { splitName } from '#contract/values/domains.ts';
import { lookAlikeScorer, type Resemblance } from '#server/lib/look-alikes/scorer.ts';
import type { IntelView } from '#server/modules/intel/intel-view.ts';
import { type Key, keyText, nameKey, parentKeys } from '#server/records/keys.ts';

/** What one tenant watches, and what it may read. */
export interface Scope {
  intel: IntelView;
  watched: string[];
  /** The closest resemblance of a public name, if it has any. */
  resemblanceOf(name: string): Resemblance | undefined;
  isUnderWatched(key: Key): boolean;
}

export function openScope(intel: IntelView, watched: string[]): Scope {
  // Most runs of the follower score nothing, and need no scorer built.
  let score: ReturnType<typeof lookAlikeScorer> | undefined;
  const domains = new Set(watched.filter((each) => each.includes('.')).map(nameKey));
  return {
    intel,
    watched,
    resemblanceOf(name) {
      const [closest] = (score ??= lookAlikeScorer(watched))(name);
      // A search suffix makes names such as example.com.lan, which nobody else can own.
      return closest && splitName(name).knownSuffix && !name.endsWith('.arpa')
        ? closest
        : undefined;
    },
    isUnderWatched: (key) => [key, ...parentKeys(key)].some((each) => domains.has(each)),
  };
}

/** Whether a key is that of a name which resembles a watched one. A wildcard is not a name. */
export function isCandidate(scope: Scope, key: Key): boolean {
  return key[0] === 'n' && !key.endsWith('*.') && scope.resemblanceOf(keyText(key)) !== undefined;
}
