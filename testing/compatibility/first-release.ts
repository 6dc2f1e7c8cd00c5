// Where today's answers on the data folder of 0.1.0 rightly differ from the recorded ones.
import { openRelease } from './releases.ts';

/** Tables of 0.1.0 whose rows a migration moves: where to, and how many rows each becomes. */
const MOVED_ROWS = {
  alertProgress: ['cursors', 1],
  matchProgress: ['cursors', 1],
  liveSweeps: ['cursors', 2],
};

function moveRows(rows) {
  for (const [from, [to, each]] of Object.entries(MOVED_ROWS)) {
    rows[to] += each * (rows[from] ?? 0);
    delete rows[from];
  }
  // The upgrade queues jobs to mend times, review matches, reread registrations and recount feeds.
  rows.jobs += 4;
}

/** 0.1.0 listed an article with no date as if it had been published on the day of its import. */
function listUndatedArticlesLast(replies) {
  for (const { articles } of replies) {
    articles?.sort((a, b) => Number(a.publishedAt === null) - Number(b.publishedAt === null));
  }
}

/** 0.1.0 did not look for the fixture's seven URLs, hashes and fingerprints. */
function countEveryKind(replies) {
  for (const reply of replies) {
    if (reply.states && reply.indicators > 0) reply.indicators += 7;
  }
}

/**
 * 0.1.0 lacked the support dates behind ten findings, ranked no backport lower, and worded the
 * mail checks otherwise.
 */
function evaluateAnew(replies) {
  const findings = replies.find(({ results }) => results?.[0]?.evidence);
  findings.total += 10;
  for (const line of findings.results.flatMap(({ evidence }) => evidence)) {
    line.note &&= line.note.replace(
      /(changing the version)\./,
      '$1, so this ranks below an equal finding.',
    );
    line.note &&= line.note.replace(
      'Empty answers are not stored',
      'Logs and files hold no empty answers',
    );
    line.detail = line.detail.replace('None of the TXT records', 'No TXT record');
  }
}

/** Corrects `expected`, and opens the folder as `openRelease` does. */
export async function openFirstRelease(archive, dataDir, questions, expected) {
  moveRows(expected.databases.workspace.rows);
  listUndatedArticlesLast(expected.replies);
  countEveryKind(expected.replies);
  evaluateAnew(expected.replies);

  // Criticality now counts in the order, so 0.1.0's first page is picked from all the findings.
  const index = questions.findIndex(([route]) => route === 'GET /api/v1/attack-surface/findings');
  const { total, results } = expected.replies[index];
  questions[index][1].size = total;

  const opened = await openRelease(archive, dataDir, questions);
  const reply = opened.replies[index];
  reply.results = results.map(({ id }) => reply.results.find((finding) => finding.id === id));
  return opened;
}
