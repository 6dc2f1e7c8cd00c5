// Judges keys of a saved list again, and stores the outcome.
import { entriesOf } from '#server/modules/lists/entries.ts';
import type { List } from '#server/modules/lists/lists.ts';
import { chunksOf } from '#server/platform/db/sql.ts';
import type { Services } from '#server/platform/services.ts';
import { isStoringFeed } from '#server/store/ingest/feed-lock.ts';
import { KEYS_A_STEP, type OpenRule } from './candidates.ts';
import { saveJudged } from './save.ts';

export class Judging {
  /** A feed was half stored at some step. From then on only cleared values leave, and no key counts as judged. */
  isProvisional = false;
  isChanged = false;

  constructor(
    private readonly services: Services,
    private readonly list: List,
    private readonly rule: OpenRule,
  ) {
    this.noteFeeds();
  }

  async judge(all: Iterable<string>): Promise<void> {
    for (const keys of chunksOf([...new Set(all)], KEYS_A_STEP)) {
      this.noteFeeds();
      const judged = await this.rule.judge(keys);
      this.noteFeeds();

      const options = { onlyClears: this.isProvisional };
      if (await saveJudged(this.services.workspace, this.list, keys, judged, options)) {
        this.isChanged = true;
      }
    }
  }

  /**
   * Goes on through all keys that are reported or stored, in order, until the deadline.
   * Returns the last key judged, or null at the end.
   */
  async sweep(from: string, deadline: number): Promise<string | null> {
    if (from === '') await this.judge(this.rule.teamKeys);

    let after = from;
    do {
      const reported = await this.rule.keysAfter(after, KEYS_A_STEP);
      const last = reported.at(-1);
      const stored = await this.storedKeys(after, last);
      // Stored keys that fill a step end it early, as when a large feed has been deleted.
      const end = stored.length === KEYS_A_STEP ? stored.at(-1) : (last ?? stored.at(-1));
      if (end === undefined) return null;

      const isInStep = (key: string): boolean => end === last || compareKeys(key, end) <= 0;
      await this.judge([...reported.filter(isInStep), ...stored]);
      if (this.isProvisional) break;
      after = end;
    } while (performance.now() < deadline);
    return after;
  }

  private async storedKeys(after: string, upTo: string | undefined): Promise<string[]> {
    let keys = entriesOf(this.services.workspace, this.list.id).where('key', '>', after);
    if (upTo !== undefined) keys = keys.where('key', '<=', upTo);
    const rows = await keys.select('key').distinct().orderBy('key').limit(KEYS_A_STEP).execute();
    return rows.map(({ key }) => key);
  }

  private noteFeeds(): void {
    this.isProvisional ||= isStoringFeed(this.services.config.dataDir);
  }
}

/** SQLite orders text by its UTF-8 bytes, which JavaScript does not. */
function compareKeys(a: string, b: string): number {
  return Buffer.compare(Buffer.from(a), Buffer.from(b));
}
