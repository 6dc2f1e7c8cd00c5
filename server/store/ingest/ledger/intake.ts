import type { ImportRecord } from '#contract/routes/data/data.ts';
import { UnreadableFile } from '#server/importers/importer.ts';
import type { Sink } from '#server/records/sink.ts';
import type { BatchBuilder } from '#server/store/ingest/batch-builder.ts';
import { FACET, type Facets } from '#server/store/ingest/facets.ts';
import {
  COPIED_SHIFT,
  HELD_FACETS,
  IS_REPEAT,
  IS_UNDOABLE,
  UNDONE_SHIFT,
} from '#server/store/sightings/ledger/taken.ts';
import type { Dating } from './amendment.ts';
import { Draft } from './draft.ts';
import type { Ledger } from './ledger.ts';
import type { StoredLine } from './position.ts';

export type LineCounts = Pick<ImportRecord, 'read' | 'skipped' | 'known' | 'undone'>;

/** What to do with lines that the source has had before. */
export interface Repeats {
  /** The time of the import. */
  now: number;
  /** Store those again that were undone. */
  restores?: boolean;
  /** Store the others again. Only for records that do not add up. */
  rereads?: boolean;
}

/** A line or an entry on its way in. */
interface Line {
  /** The stored line in its place, and the one that it turns out to repeat. */
  placed?: StoredLine;
  stored?: StoredLine;
  /** Sends its records to the batch. */
  send: () => void;
  dating: Dating | null;
  /** Wait for this before `match`. */
  loading?: Promise<void>;
}

const takenOf = ({ segment, index }: StoredLine): number => segment.taken[index] ?? 0;
const undoneOf = (taken: number): Facets => (taken >>> UNDONE_SHIFT) & HELD_FACETS;

/** Decides what is taken from each line. Call `begin`, `match` and `finish` for one at a time. */
export class Intake {
  readonly counts: LineCounts = { read: 0, skipped: 0, known: 0, undone: 0 };
  /** Where the importer must send its records. */
  readonly sink: Sink;

  private readonly draft?: Draft;
  private hasBackfill = false;
  private hasNew = false;

  constructor(
    private readonly batch: BatchBuilder,
    private readonly ledger: Ledger,
    private readonly repeats: Repeats,
  ) {
    this.draft = ledger.byTime && new Draft(batch, repeats.now);
    this.sink = this.draft ?? batch;
  }

  /** Whether the importer need not see a line at all. */
  passesOver(placed?: StoredLine): boolean {
    if (!placed) return false;
    const taken = takenOf(placed);
    return !this.missingOf(taken) && !this.lacksCopy(taken) && !this.ledger.byTime?.isUsed(placed);
  }

  /** Shows the importer known lines that the next may depend on, and keeps nothing of them. */
  recall(lines: string[], readLine: (line: string, next: string) => void): void {
    for (const line of lines) {
      try {
        this.batch.takingOnly(0, () => readLine(line, ''));
      } catch {
        // Its first import has reported why it is rejected.
      }
    }
  }

  /** For a line that the ledger does not keep. */
  readAtOnce(read: () => void): void {
    this.draft?.hold('', read);
    (this.draft?.send ?? read)();
  }

  begin(text: string, placed: StoredLine | undefined, read: () => void): Line {
    const { draft, ledger } = this;
    if (!draft || this.passesOver(placed)) return { placed, send: read, dating: null };
    const dating = draft.hold(text, read);
    const loading = dating && ledger.byTime?.lacks(dating) ? ledger.byTime.load(dating) : undefined;
    return { placed, send: draft.send, dating, loading };
  }

  /** True if the batch should end before this line, so that backfilled records are counted apart. */
  match(line: Line): boolean {
    line.stored = this.ledger.match(line.placed, line.dating);
    return !line.stored && this.hasBackfill && !this.hasNew && this.draft?.records.length !== 0;
  }

  /** A last line that gave nothing may have been cut, and is tried again once it is whole. */
  finish(line: Line, text: string, mayBeCut = false): void {
    const { ledger, batch } = this;
    if (line.stored) {
      if (!line.placed) ledger.add(text, IS_REPEAT, null);
      return this.takeKnown(line, line.stored);
    }
    const { total } = batch;
    this.takeNew(line.send, (taken) =>
      ledger.add(text, mayBeCut && batch.total === total ? 0 : taken, line.dating),
    );
  }

  /** Returns whether the batch holds only what earlier imports left out of known lines. */
  endBatch(): boolean {
    const isBackfill = this.hasBackfill && !this.hasNew;
    this.hasBackfill = this.hasNew = false;
    return isBackfill;
  }

  private missingOf(taken: number): Facets {
    const { restores, rereads } = this.repeats;
    return this.batch.facets & ~(rereads ? 0 : taken) & ~(restores ? 0 : undoneOf(taken));
  }

  /** The facets of a log's line that this import must answer for if an earlier one is undone. */
  private repeatedOf(taken: number): Facets {
    return this.draft && taken & IS_UNDOABLE ? taken & this.batch.facets : 0;
  }

  private lacksCopy(taken: number): boolean {
    return (this.repeatedOf(taken) & ~(taken >>> COPIED_SHIFT)) !== 0;
  }

  /** A line that is rejected before it yields anything has no facet taken, so it is tried again. */
  private takeNew(send: () => void, note: (taken: Facets) => void): void {
    const { batch, counts } = this;
    const before = batch.total;
    let isSound = false;
    counts.read++;
    try {
      send();
      isSound = true;
      if (batch.total === before) counts.skipped++;
    } finally {
      this.hasNew ||= batch.total > before;
      note(isSound || batch.total > before ? batch.facets : 0);
    }
  }

  /** Takes from a known line the facets that earlier imports left out, if any. */
  private takeKnown({ send, dating }: Line, stored: StoredLine): void {
    const { batch, counts, ledger } = this;
    const { restores, rereads } = this.repeats;
    const taken = takenOf(stored);
    if (this.lacksCopy(taken)) {
      const json = JSON.stringify(this.draft?.records);
      ledger.repeat(stored, this.repeatedOf(taken), { facets: batch.facets, json, dating });
    } else if (this.repeatedOf(taken)) ledger.repeat(stored, this.repeatedOf(taken));

    const isUndone = (undoneOf(taken) & FACET.records) !== 0;
    const missing = this.missingOf(taken);
    const sendMissing = (): void => batch.takingOnly(missing, send);
    if (isUndone ? restores : rereads) {
      return this.takeNew(sendMissing, (facets) => ledger.amend(stored, facets & missing, dating));
    }

    counts.read++;
    counts.known++;
    if (!restores && (undoneOf(taken) & batch.facets) !== 0) counts.undone++;
    if (missing === 0 || isUndone) return;

    const before = batch.total;
    try {
      sendMissing();
      this.hasBackfill = true;
    } catch (error) {
      if (error instanceof UnreadableFile) throw error;
      // Its first import has reported why it is rejected.
      if (batch.total === before) return;
    }
    ledger.amend(stored, missing, dating);
  }
}
