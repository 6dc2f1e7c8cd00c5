import type { Selectable } from 'kysely';
import { pages } from '#contract/pages.ts';
import { KEYWORD_TYPE } from '#contract/terms/artifacts.ts';
import { capped, type NewAlert, raiseAlerts } from '#server/modules/alerts/raise.ts';
import { readList } from '#server/modules/alerts/tables.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb, WorkspaceTables } from '#server/platform/db/tables.ts';
import { providers } from '#server/providers/registry.ts';
import type { TenantView } from '#server/store/sources/view.ts';
import { type Change, findChanges, type LastAlert } from './changes.ts';
import type { Focus } from './focus.ts';
import { loadLastAlerts } from './last-alerts.ts';
import { loadMarks, type Mark, type Marked, marksOf, saveMarks } from './marks.ts';
import type { Watched } from './monitor.ts';
import { type Observation, observe } from './observe.ts';
import {
  type LatestRegistration,
  latestRegistrations,
  registrationChanges,
  type RegistrationState,
  stateAfter,
} from './registration.ts';
import { changesOfTurn, latestTurns, type Turn } from './resolutions.ts';

type MonitorRow = Selectable<WorkspaceTables['monitors']>;

interface Evidence {
  observations: Observation[];
  registration: LatestRegistration | undefined;
  turns: Turn[];
  lastAlerts: Map<string, LastAlert>;
  knows(observation: Marked): boolean;
}

interface Verdict {
  artifactId: number;
  alerts: NewAlert[];
  quietMarks: Mark[];
  toldMarks: Mark[];
  /** Null if the monitor's row stays as it is. */
  update: Pick<MonitorRow, 'heard' | 'registration'> | null;
}

function linkOf(query: string, { tab, content, after: [result = query] }: Change): string {
  if (tab) return pages.lookup(query, tab);
  return content === 'certificates' ? pages.pivot('certificate', result) : pages.lookup(result);
}

export function monitorAlert(monitor: Watched, found: Change, sources: string[]): NewAlert {
  const { tenantId, projectId, artifactId, query } = monitor;
  const { change, title, content, before, after, seenAt } = found;
  const about = { tenantId, projectId, artifactId, subject: query, link: linkOf(query, found) };
  return { ...about, kind: 'monitor', change, title, content, before, after, sources, seenAt };
}

function judge(view: TenantView, monitor: Watched, row: MonitorRow, evidence: Evidence): Verdict {
  const { artifactId, query } = monitor;
  const { observations, registration, knows, lastAlerts } = evidence;
  const heard = readList(row.heard);
  const isFirstAnswer = (sources: number[]): boolean =>
    view
      .namesOf(sources)
      .every((name) => !heard.includes(name) && providers.some((each) => each.name === name));

  const knowledge = {
    query,
    startedAt: row.startedAt,
    partial: row.partial === 1,
    knows,
    isFirstAnswer,
    lastAlerts,
  };
  const { changes, told } = findChanges(knowledge, observations);
  const turns = evidence.turns.filter((turn) => !knows(turn));
  changes.push(...turns.flatMap((each) => changesOfTurn(query, each, observations)));
  const known = JSON.parse(row.registration ?? 'null') as RegistrationState | null;
  if (registration && (known || registration.wasFree || !isFirstAnswer(registration.sources))) {
    changes.push(...registrationChanges(known, registration));
  }

  const sources = [...observations, registration].flatMap((each) => each?.sources ?? []);
  const update = {
    heard: JSON.stringify([...new Set([...heard, ...view.namesOf([...new Set(sources)])])]),
    registration: registration ? JSON.stringify(stateAfter(known, registration)) : row.registration,
  };
  return {
    artifactId,
    alerts: capped(
      changes.map((change) => monitorAlert(monitor, change, view.namesOf(change.sources))),
      (more) => ({
        title: `${more} results for ${query}`,
        link: monitor.type === KEYWORD_TYPE ? pages.search(query) : pages.lookup(query),
      }),
    ),
    quietMarks: marksOf(
      monitor,
      observations.filter((each) => !knows(each) && !told.has(each)),
    ),
    toldMarks: marksOf(monitor, [...told, ...turns]),
    update: update.heard === row.heard && update.registration === row.registration ? null : update,
  };
}

function loadRows(db: WorkspaceDb, ids: number[]): Promise<MonitorRow[]> {
  return db.selectFrom('monitors').selectAll().where(oneOf('artifactId', ids)).execute();
}

async function saveVerdicts(db: WorkspaceDb, all: Verdict[]): Promise<void> {
  // An artifact can be deleted while it is judged.
  const rows = await loadRows(
    db,
    all.map(({ artifactId }) => artifactId),
  );
  const remaining = new Set(rows.map(({ artifactId }) => artifactId));
  const verdicts = all.filter(({ artifactId }) => remaining.has(artifactId));

  await raiseAlerts(
    db,
    verdicts.flatMap(({ alerts }) => alerts),
  );
  await saveMarks(
    db,
    verdicts.flatMap(({ toldMarks }) => toldMarks),
  );
  for (const { artifactId, update } of verdicts) {
    if (!update) continue;
    await db.updateTable('monitors').set(update).where('artifactId', '=', artifactId).execute();
  }
}

/** Compares what is stored with what these monitors know. Doing so again raises nothing more. */
export async function evaluate(db: WorkspaceDb, view: TenantView, foci: Focus[]): Promise<void> {
  const ids = foci.map(({ monitor }) => monitor.artifactId);
  const rows = new Map((await loadRows(db, ids)).map((row) => [row.artifactId, row]));
  const isMarked = await loadMarks(db, ids);
  const lastAlertsOf = await loadLastAlerts(db, ids);
  const observationsOf = await observe(view, foci);
  const registrationOf = await latestRegistrations(view, foci);
  const turnsOf = await latestTurns(view, foci);

  const verdicts = foci.flatMap((focus) => {
    const row = rows.get(focus.monitor.artifactId);
    if (!row) return [];
    return judge(view, focus.monitor, row, {
      observations: observationsOf(focus),
      registration: registrationOf(focus),
      turns: turnsOf(focus),
      lastAlerts: lastAlertsOf(row.artifactId),
      knows: (observation) => isMarked(row.artifactId, observation),
    });
  });
  await saveMarks(
    db,
    verdicts.flatMap(({ quietMarks }) => quietMarks),
  );
  await db.transaction().execute((transaction) => saveVerdicts(transaction, verdicts));
}
