import type { Selectable } from 'kysely';
import { groupBy } from '#server/lib/group-by.ts';
import { ownedFixes } from '#server/modules/attack-surface/owners/notices.ts';
import { findingsOnAssets } from '#server/modules/attack-surface/raised.ts';
import type { ImportPeriod } from '#server/modules/data/undo.ts';
import { retractIfLow, standingRaises } from '#server/modules/intel/matches/raises.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb, WorkspaceTables } from '#server/platform/db/tables.ts';
import type { Services } from '#server/platform/services.ts';
import { withoutFollowers } from '#server/store/followers.ts';
import { openView } from '#server/store/sources/view.ts';
import { fixName } from './fix-notices.ts';
import { groundlessLookAlikes } from './look-alike-alerts.ts';
import { forgetMonitors, startAndStopMonitors } from './monitors/baseline.ts';
import { wholeFocus } from './monitors/focus.ts';
import { monitoredArtifacts, WATCHED_COLUMNS } from './monitors/monitor.ts';
import { observe } from './monitors/observe.ts';
import { latestRegistrations } from './monitors/registration.ts';
import { readList } from './tables.ts';

/** `isSuspect`: it dates from one of the undone imports, and not from a later one. */
type Alert = Selectable<WorkspaceTables['alerts']> & { isSuspect: boolean };

async function groundlessMatches(db: WorkspaceDb, alerts: Alert[]): Promise<Alert[]> {
  const raisesOf = await standingRaises(
    db,
    alerts.flatMap(({ matchId }) => matchId ?? []),
  );
  return alerts.filter(({ matchId, matchRaise, isSuspect }) => {
    if (!matchId) return false;
    const raises = raisesOf.get(matchId);
    return !raises || (isSuspect && raises.length > 0 && !raises.includes(matchRaise ?? 0));
  });
}

/** An import can raise a match that was there before it, by making its indicator count. */
async function retractLoweredMatches(db: WorkspaceDb, alerts: Alert[]): Promise<Alert[]> {
  const lowered: Alert[] = [];
  for (const alert of alerts) {
    if (!alert.isSuspect || alert.state !== 'new' || !alert.matchId) continue;
    if (await retractIfLow(db, alert.matchId, alert.matchRaise)) lowered.push(alert);
  }
  return lowered;
}

async function groundlessFindings(db: WorkspaceDb, alerts: Alert[]): Promise<Alert[]> {
  const findings = await findingsOnAssets(
    db,
    alerts.map(({ subject }) => subject),
  );
  const ofAsset = groupBy(findings, ({ tenantId, assetName }) => `${tenantId} ${assetName}`);
  return alerts.filter(({ tenantId, subject, after, change, seenAt, isSuspect }) => {
    const named = (ofAsset.get(`${tenantId} ${subject}`) ?? []).filter(({ cve, title }) =>
      readList(after).includes(cve ?? title),
    );
    if (!isSuspect) return named.length === 0;
    return !named.some(({ priority, status, raisedAt, decidedUntil }) => {
      if (priority !== 'high') return false;
      if (change === 'finding_new') return true;
      // One that was there before was not reopened or escalated after all, unless time did that.
      const hasLapsed = change === 'finding_reopened' && (decidedUntil ?? Infinity) <= seenAt;
      return status === 'open' && (raisedAt >= seenAt || hasLapsed);
    });
  });
}

async function groundlessFixes(db: WorkspaceDb, alerts: Alert[]): Promise<Alert[]> {
  const suspects = alerts.filter(({ isSuspect }) => isSuspect);
  const open = suspects.length > 0 ? await ownedFixes(db).execute() : [];
  const names = new Set(open.map((fix) => `${fix.tenantId} ${fixName(fix)}`));
  return suspects.filter(({ tenantId, after }) =>
    readList(after).every((line) => !names.has(`${tenantId} ${line.replace(/, due \S+$/, '')}`)),
  );
}

/** A monitor's alert stands while what it reported is still seen at that time or later. */
async function groundlessChanges(services: Services, alerts: Alert[]): Promise<Alert[]> {
  const suspects = alerts.filter(({ isSuspect }) => isSuspect);
  const monitors = await monitoredArtifacts(services.workspace)
    .select(WATCHED_COLUMNS)
    .where(
      oneOf(
        'artifacts.id',
        suspects.flatMap(({ artifactId }) => artifactId ?? []),
      ),
    )
    .execute();

  const groundless: Alert[] = [];
  for (const monitor of monitors) {
    const view = await openView(services, monitor.tenantId);
    const focus = await wholeFocus(view, monitor);
    const observations = (await observe(view, [focus]))(focus);
    const registration = (await latestRegistrations(view, [focus]))(focus);

    for (const alert of suspects.filter(({ artifactId }) => artifactId === monitor.artifactId)) {
      const seen = observations.filter(({ lastSeen }) => lastSeen >= alert.seenAt);
      const results = readList(alert.after);
      const stands =
        alert.content === 'text' && !observations.some(({ change }) => change === alert.change)
          ? (registration?.lastSeen ?? 0) >= alert.seenAt
          : seen.length > 0 &&
            results.every((result) => seen.some((each) => each.result === result));
      if (!stands) groundless.push(alert);
    }
  }
  return groundless;
}

/** An alert that only counts a flood goes if all that were listed beside it do. */
function groundlessSummaries(alerts: Alert[], groundless: Set<Alert>): Alert[] {
  const suspects = alerts.filter(({ isSuspect }) => isSuspect);
  return [...groupBy(suspects, ({ tenantId, kind }) => `${tenantId} ${kind}`).values()]
    .filter((alike) => alike.every((alert) => !alert.subject || groundless.has(alert)))
    .flatMap((alike) => alike.filter(({ subject }) => !subject));
}

/** Deletes the alerts that nobody has dealt with, and whose cause went with undone imports. */
export function withdrawAlerts(services: Services, periods: ImportPeriod[]): Promise<void> {
  const db = services.workspace;
  return withoutFollowers(services, async () => {
    const rows = await db
      .selectFrom('alerts')
      .selectAll()
      .where('createdAt', '>=', Math.min(...periods.map(({ start }) => start)))
      .execute();
    const alerts = rows.map((row) => ({
      ...row,
      isSuspect: periods.some(({ start, end, isOfSightings }) => {
        const time = isOfSightings ? row.seenAt : row.createdAt;
        return time >= start && time <= end;
      }),
    }));
    const of = (kind: Alert['kind']) => alerts.filter((each) => each.kind === kind && each.subject);

    const changes = await groundlessChanges(services, of('monitor'));
    const groundless = new Set([
      ...changes,
      ...(await groundlessMatches(db, of('match'))),
      ...(await retractLoweredMatches(db, of('match'))),
      ...(await groundlessFindings(db, of('finding'))),
      ...(await groundlessFixes(db, of('fix'))),
      ...(await groundlessLookAlikes(db, of('look-alike'))),
    ]);
    const withdrawn = [...groundless, ...groundlessSummaries(alerts, groundless)];

    // Otherwise a monitor would stay silent if the undone change really came about.
    await forgetMonitors(
      db,
      changes.flatMap(({ artifactId }) => artifactId ?? []),
    );
    await startAndStopMonitors(services);
    await db
      .deleteFrom('alerts')
      .where(
        oneOf(
          'id',
          withdrawn.map(({ id }) => id),
        ),
      )
      .where('state', '=', 'new')
      .execute();
  });
}
