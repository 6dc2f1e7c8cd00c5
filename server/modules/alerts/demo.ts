import { campaign, company, daysAgo } from '#server/demo/story.ts';
import { groupBy } from '#server/lib/group-by.ts';
import { raisedFindings } from '#server/modules/attack-surface/raised.ts';
import type { DemoPart } from '#server/modules/demo/demo-part.ts';
import { DEMO_AUTHOR } from '#server/modules/demo/demo.ts';
import { raisedMatches } from '#server/modules/intel/matches/raises.ts';
import { noticesAfter } from '#server/modules/look-alikes/notices.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { eventTagIds } from './edit-alerts.ts';
import { lookAlikeAlert } from './look-alike-alerts.ts';
import { matchAlert } from './match-alerts.ts';
import type { Change } from './monitors/changes.ts';
import { monitorAlert } from './monitors/evaluate.ts';
import { monitoredArtifacts, WATCHED_COLUMNS } from './monitors/monitor.ts';
import { type NewAlert, raiseAlerts } from './raise.ts';
import { findingAlert } from './raised.ts';

/** What a monitor told, `days` ago. */
interface Told extends Pick<Change, 'change' | 'title' | 'before' | 'after' | 'tab'> {
  query: string;
  days: number;
  tags: string[];
}

const KEYWORD = 'larkspur';
/** The team has dealt with what is older, apart from the campaign's last move. */
const OPEN_DAYS = 14;
const EVERYTHING = Number.MAX_SAFE_INTEGER;

function storyOfMonitors(): Told[] {
  const lures = campaign.hosts.flatMap(({ name, stays }) => {
    const [first] = stays;
    const [previous, last] = [stays.at(-2), stays.at(-1)];
    if (!first || !last) return [];
    const appearance = { before: [], after: [name], tags: ['look-alike'] };
    const told: Told[] = [
      {
        ...appearance,
        query: last.address,
        days: last.from,
        change: 'resolution',
        title: `${name} now resolves to ${last.address}`,
        tags: ['phishing'],
      },
    ];
    if (name.includes(KEYWORD) && !previous) {
      const title = `The new name ${name} contains “${KEYWORD}”`;
      told.push({
        ...appearance,
        query: KEYWORD,
        days: first.from,
        change: 'keyword_match',
        title,
      });
    }
    if (previous) {
      told.push({
        query: name,
        days: last.from,
        change: 'dns_a',
        title: `${name} has a new A record`,
        before: [previous.address],
        after: [last.address],
        tab: 'resolutions',
        tags: ['phishing'],
      });
    }
    return told;
  });

  const ownNames = company.hosts.flatMap(({ name, stays: [first] }): Told[] => {
    if (!first || first.from > OPEN_DAYS) return [];
    const title = `The new name ${name} contains “${KEYWORD}”`;
    const told = { change: 'keyword_match', title, before: [], after: [name], tags: [] };
    return [{ ...told, query: KEYWORD, days: first.from }];
  });
  return [...lures, ...ownNames];
}

async function seedMonitorAlerts(db: WorkspaceDb, tenantId: number, today: number): Promise<void> {
  const monitors = await monitoredArtifacts(db)
    .select(WATCHED_COLUMNS)
    .where((where) => where.and({ 'projects.tenantId': tenantId, 'projects.demo': 1 }))
    .execute();
  for (const [index, { query, days, tags, ...told }] of storyOfMonitors().entries()) {
    const monitor = monitors.find((each) => each.query === query);
    if (!monitor) continue;
    const seenAt = daysAgo(today, days, 9 + index / 3);
    const change: Change = { ...told, content: 'hosts', sources: [], seenAt };
    const occasion = `demo ${index}`;
    await raiseAlerts(db, [{ ...asDemo(monitorAlert(monitor, change, []), today), occasion }]);

    const raised = db
      .selectFrom('alerts')
      .select('id')
      .where((where) => where.and({ tenantId, occasion }));
    for (const labelId of await eventTagIds(db, tenantId, tags)) {
      await db.insertInto('alertTags').values({ alertId: raised, labelId }).execute();
    }
  }
}

function asDemo(alert: NewAlert, today: number): NewAlert {
  const isOpen = alert.seenAt > daysAgo(today, OPEN_DAYS) || alert.before.length > 0;
  const decided = isOpen ? {} : { state: 'acknowledged' as const, decidedBy: DEMO_AUTHOR };
  return { ...alert, ...decided, demo: 1, createdAt: alert.seenAt };
}

async function storyOfWorkspace(
  db: WorkspaceDb,
  tenantId: number,
  today: number,
): Promise<NewAlert[]> {
  const names = new Set(campaign.hosts.map(({ name }) => name));
  const matches = (await raisedMatches(db, 0, EVERYTHING)).filter(
    (match) => match.tenantId === tenantId && names.has(match.assessment.indicator),
  );
  const findings = (await raisedFindings(db, 0, EVERYTHING)).filter(
    (finding) => finding.tenantId === tenantId && finding.assetName.endsWith(`.${company.domain}`),
  );
  const lookAlikes = (await noticesAfter(db, 0, EVERYTHING)).filter(
    (notice) => notice.tenantId === tenantId && notice.name === campaign.hosts.at(-1)?.name,
  );
  const worst = [...groupBy(findings, ({ assetName }) => assetName).values()].slice(0, 3);
  return [
    ...matches.map((match) => matchAlert(match)),
    ...lookAlikes.map(lookAlikeAlert),
    ...worst.map((ofAsset, index) => ({
      ...findingAlert(ofAsset),
      seenAt: daysAgo(today, 2 + index * 4, 3),
    })),
  ];
}

export const alertsDemo: DemoPart = {
  seed: ({ workspace }, { tenantId }, today) =>
    workspace.transaction().execute(async (db) => {
      await seedMonitorAlerts(db, tenantId, today);
      const alerts = await storyOfWorkspace(db, tenantId, today);
      await raiseAlerts(
        db,
        alerts.map((alert) => asDemo(alert, today)),
      );
    }),
  async remove({ workspace }, tenantId) {
    await workspace
      .deleteFrom('alerts')
      .where((where) => where.and({ tenantId, demo: 1 }))
      .execute();
  },
};
