import type { Generated, Selectable } from 'kysely';
import type { IndicatorType, Tlp } from '#contract/terms/intel.ts';
import type { HoldReason, ListEvent } from '#contract/terms/lists.ts';
import type { Bit } from '#server/platform/db/sql.ts';
import type { WorkspaceTables } from '#server/platform/db/tables.ts';

/** A value that meets a list's rule. */
export interface Candidate {
  /** The key of the reported value. The pieces of a block that was cut share it. */
  key: string;
  value: string;
  type: IndicatorType;
  tlp: Tlp | null;
  /** Why it is there, in words. */
  why: string;
  /** The guid of the article that `why` names. */
  article: string | null;
  /** Worked out only for a rule that has a least score or a largest size. */
  score: number | null;
  reportedAt: number;
  /** The expiry that a publisher or an analyst set. */
  validUntil: number | null;
  /** When it expires or fades, and so is judged again. */
  freshUntil: number | null;
  hold: HoldReason | null;
  holdDetail: string | null;
  /** Who overruled `hold`. */
  releasedBy: string | null;
}

interface EntriesTable extends Candidate {
  listId: number;
  /** Why it no longer meets the rule. Publishing deletes such a row. */
  dropped: string | null;
  isOver: Bit;
  /** Readers get it. Only `publish.ts` sets this, together with the history. */
  isListed: Bit;
  /** It has changed in a way that publishing has not yet dealt with. */
  isPending: Bit;
}

declare module '#server/platform/db/tables.ts' {
  interface WorkspaceTables {
    lists: {
      id: Generated<number>;
      guid: string;
      tenantId: number;
      name: string;
      /** A `ListRule`, as JSON. */
      rule: string;
      secretHash: string;
      sealedSecret: string;
      createdBy: string;
      createdAt: number;
      demo: Generated<Bit>;
      /** Its entries and history are being removed in steps. */
      deleted: Generated<Bit>;
      /** Its rows in `listChanges`. Hourly feeds add a million a month, too many to count for a page. */
      historySize: Generated<number>;
      /** Rises with each import or undo that may bear on any key, such as a warning list. */
      imports: Generated<number>;
      /** What the entries were last worked out from: see `basis.ts`. */
      builtRule: string | null;
      basis: string | null;
      stamp: string | null;
      classifiedAt: Generated<number>;
      /** The id of the last change to indicators that it has followed. */
      changesRead: Generated<number>;
      /** The `CopyDates` that it has followed, as JSON, and the stamp of articles at that time. */
      copyDates: Generated<string>;
      articlesSeen: string | null;
      /** When its latest sweep began, and the last key judged while that is under way. */
      rebuiltAt: Generated<number>;
      sweptTo: string | null;
      /** Rises whenever what readers get changes. It is also the serial of the zone. */
      revision: Generated<number>;
      changedAt: number | null;
      /** A `Summary`, as JSON. */
      summary: string | null;
      error: string | null;
    };
    listEntries: EntriesTable;
    /** Keys that are to be judged again. */
    listStaleKeys: { id: Generated<number>; listId: number; key: string };
    listChanges: Pick<
      Candidate,
      'key' | 'value' | 'type' | 'tlp' | 'validUntil' | 'why' | 'article'
    > & {
      listId: number;
      /** A time in milliseconds, moved forward as far as it takes to be unique and rising. */
      position: number;
      /** The position at which the entry last entered the list. */
      enteredAt: number;
      at: number;
      event: ListEvent;
      /** No later change concerns its entry. */
      isLatest: Bit;
    };
    listReleases: { listId: number; value: string; hold: HoldReason; releasedBy: string };
    /** With no list, a block is for every list that draws on everything. */
    listBlocks: {
      id: Generated<number>;
      tenantId: number;
      listId: number | null;
      value: string;
      note: string;
      blockedBy: string;
      blockedAt: number;
      expiresAt: number | null;
    };
    /** The first time that a value was held back for being long in use. */
    listReviews: {
      id: Generated<number>;
      tenantId: number;
      listId: number;
      value: string;
      detail: string;
      at: number;
    };
    listReaders: {
      id: Generated<number>;
      listId: number;
      address: string;
      agent: string;
      format: string;
      fetches: number;
      lastAt: number;
      /** The usual time between its fetches. */
      gapMs: number;
    };
    listRehearsals: {
      id: Generated<number>;
      tenantId: number;
      /** Null for a rule that is not saved. */
      listId: number | null;
      rule: string;
      /** The list's revision and the position of the logs when it began. */
      basis: string;
      progress: Generated<number>;
      result: string | null;
      error: string | null;
      startedAt: number;
      finishedAt: number | null;
    };
  }
}

export type ListRow = Selectable<WorkspaceTables['lists']>;
export type Entry = Selectable<EntriesTable>;
