import { KEYWORD_TYPE } from '#contract/terms/artifacts.ts';
import { RESOLUTION } from '#server/records/dns-resolution.ts';
import type { Key } from '#server/records/keys.ts';
import { searchedText } from '#server/store/sightings/keywords.ts';
import type { ChangeSet } from '#server/store/sightings/model.ts';
import type { View } from '#server/store/sources/view.ts';
import { type Focus, keysOf, registrationKeysOf } from './focus.ts';
import { type Lens, LENSES, OWN_RECORDS } from './lenses.ts';
import type { Watched } from './monitor.ts';

function file(index: Map<Key, Watched[]>, keys: Key[], monitor: Watched): void {
  for (const key of keys) index.set(key, [...(index.get(key) ?? []), monitor]);
}

/** A name's key has its labels reversed, so only a part without dots is sure to appear in it. */
function longestLabel(keyword: string): string {
  const [label = ''] = keyword.split('.').sort((a, b) => b.length - a.length);
  return label.replace(/[\\^$*+?()[\]{}|]/g, '\\$&');
}

/** One tenant's monitors, indexed so that a fact that concerns none costs a few probes. */
export class WatchList {
  /** The monitors that the changes read so far concern. */
  readonly touched = new Map<Watched, Focus>();
  private readonly byKey = new Map<Key, Watched[]>();
  private readonly byRegistration = new Map<Key, Watched[]>();
  private readonly keywords: Watched[];
  private readonly anyKeyword: RegExp;
  private readonly lenses: Lens[];

  private constructor(monitors: Watched[]) {
    const types = new Set(monitors.map(({ type }) => type));
    this.lenses = LENSES.filter((lens) => lens.types.some((type) => types.has(type)));
    this.keywords = monitors.filter(({ type }) => type === KEYWORD_TYPE);
    this.anyKeyword = new RegExp(this.keywords.map(({ query }) => longestLabel(query)).join('|'));
  }

  static async of(view: View, monitors: Watched[]): Promise<WatchList> {
    const list = new WatchList(monitors);
    for (const monitor of monitors.filter(({ type }) => type !== KEYWORD_TYPE)) {
      file(list.byKey, await keysOf(view, monitor), monitor);
      file(list.byRegistration, registrationKeysOf(monitor), monitor);
    }
    return list;
  }

  take({ facts, documents }: ChangeSet): void {
    for (const lens of this.lenses) {
      for (const fact of facts) {
        if (!lens.kinds.includes(fact.kind)) continue;
        const key = fact[lens.side];
        const monitors = lens.family ? this.keywordsIn(key) : this.byKey.get(key);
        if (monitors) this.touch(monitors, lens, key);
      }
    }
    for (const { kind, key } of documents) {
      // An answer that brings no new record may still have lost one.
      if (kind === RESOLUTION) this.touch(this.byKey.get(key) ?? [], OWN_RECORDS, key);
      if (kind !== 'registration') continue;
      for (const monitor of this.byRegistration.get(key) ?? []) {
        this.focusOf(monitor).registration = true;
      }
    }
  }

  private keywordsIn(key: Key): Watched[] | undefined {
    if (!this.anyKeyword.test(key)) return undefined;
    const text = searchedText(key);
    return this.keywords.filter(({ query }) => text.includes(query));
  }

  private touch(monitors: Watched[], lens: Lens, key: Key): void {
    for (const monitor of monitors.filter(({ type }) => lens.types.includes(type))) {
      const { keys } = this.focusOf(monitor);
      keys.set(lens, (keys.get(lens) ?? new Set<Key>()).add(key));
    }
  }

  private focusOf(monitor: Watched): Focus {
    const focus = this.touched.get(monitor) ?? { monitor, keys: new Map(), registration: false };
    this.touched.set(monitor, focus);
    return focus;
  }
}
