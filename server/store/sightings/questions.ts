import { AppError } from '#server/platform/errors.ts';
import { selectFollowed } from './cnames/follow.ts';
import type { Activity, Filters, Listing, RecordPage, Row, Selection } from './model.ts';
import { newestSubjects } from './newest-subjects.ts';
import { filterGroups, listRows } from './records.ts';
import type { SightingsDb } from './schema.ts';
import { readTally, tallyOf } from './tally.ts';

/** What one read may hold in memory: about 200 MB. */
const MOST_ROWS = 500_000;

/** The reads that may need many rows, as plain data that can be sent to the read worker. */
export type Question =
  | { type: 'list'; selection: Selection; options: Listing }
  | { type: 'activity'; selection: Selection; options: Filters };

export function activityOfRows(
  rows: readonly Row[],
  selection: Selection,
  filters: Filters = {},
): Activity {
  return readTally(tallyOf(filterGroups(rows, selection, filters)), selection.sources);
}

export function answerFromRows(rows: Row[], question: Question): RecordPage | Activity {
  const answer = question.type === 'list' ? listRows : activityOfRows;
  return answer(rows, question.selection, question.options);
}

export async function answerInFull(
  db: SightingsDb,
  question: Question,
): Promise<RecordPage | Activity> {
  if (question.type === 'list') {
    const page = await newestSubjects(db, question.selection, question.options);
    if (page) return page;
  }
  const rows = await selectFollowed(db, question.selection, MOST_ROWS);
  if (rows) return answerFromRows(rows, question);
  throw new AppError(
    'too_large',
    `This matches more than ${MOST_ROWS.toLocaleString('en')} stored rows. Look up a smaller block or a longer name, or choose one source or record type.`,
  );
}
