import { splitName } from '#contract/values/domains.ts';
import { lookAlikeScorer, type Resemblance } from '#server/lib/look-alikes/scorer.ts';
import type { IntelView } from '#server/modules/intel/intel-view.ts';
import { perInstance } from '#server/platform/services.ts';
import { type Key, keyText, nameKey, parentKeys } from '#server/records/keys.ts';

/** What one tenant watches, and what it may read. */
export interface Scope {
  intel: IntelView;
  watched: string[];
  /** The closest resemblance of a public name, if it has any. */
  resemblanceOf(name: string): Resemblance | undefined;
  isUnderWatched(key: Key): boolean;
}

type Scorer = ReturnType<typeof lookAlikeScorer>;

/** Building a scorer can cost more than all the rest of a sensor's small post. */
const scorersOf = perInstance(() => new Map<number, { watched: string; score: Scorer }>());

function scorerFor({ services, tenantId }: IntelView, names: string[]): Scorer {
  const scorers = scorersOf(services);
  const known = scorers.get(tenantId);
  const watched = names.join(' ');
  const score = known?.watched === watched ? known.score : lookAlikeScorer(names);
  scorers.set(tenantId, { watched, score });
  return score;
}

export function openScope(intel: IntelView, watched: string[]): Scope {
  // Most runs of the follower score nothing, and need no scorer built.
  let score: Scorer | undefined;
  // A hit costs hundreds of times what a miss does, and is asked about again and again.
  const hits = new Map<string, Resemblance>();
  const domains = new Set(watched.filter((each) => each.includes('.')).map(nameKey));
  return {
    intel,
    watched,
    resemblanceOf(name) {
      const closest = hits.get(name) ?? (score ??= scorerFor(intel, watched))(name)[0];
      // A search suffix makes names such as example.com.lan, which nobody else can own.
      if (!closest || !splitName(name).knownSuffix || name.endsWith('.arpa')) return undefined;
      hits.set(structuredClone(name), closest);
      return closest;
    },
    isUnderWatched: (key) => [key, ...parentKeys(key)].some((each) => domains.has(each)),
  };
}

/** Whether a key is that of a name which resembles a watched one. A wildcard is not a name. */
export function isCandidate(scope: Scope, key: Key): boolean {
  return key[0] === 'n' && !key.endsWith('*.') && scope.resemblanceOf(keyText(key)) !== undefined;
}
