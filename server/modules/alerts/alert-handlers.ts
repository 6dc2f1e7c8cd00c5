import type { alertRoutes, MonitorAlert } from '#contract/routes/casework/alerts.ts';
import { toPlainTime } from '#contract/time.ts';
import { loadArtifacts } from '#server/modules/projects/artifacts.ts';
import { findProject } from '#server/modules/projects/projects.ts';
import type { Handlers } from '#server/platform/module.ts';
import { describeChange } from './delivery/messages.ts';
import { decideAlerts, tagAlerts } from './edit-alerts.ts';
import { listMonitors, openMonitor, setTouching } from './monitors/manage.ts';
import { askAbout } from './monitors/refresh.ts';
import { listAlerts, type StoredAlert } from './read-alerts.ts';

const MOST_NOTIFICATIONS = 100;

function byArtifact(found: StoredAlert[]): Record<string, MonitorAlert[]> {
  const results: Record<string, MonitorAlert[]> = {};
  for (const { alert, artifact } of found) {
    const { change, subject, before, after, project } = alert;
    if (!artifact || !project) continue;
    const added = after.filter((value) => !before.includes(value));
    (results[artifact.guid] ??= []).push({
      change,
      query: subject,
      type: artifact.type,
      result: (added.length > 0 ? added : after).join(', ') || alert.title,
      datetime: toPlainTime(Date.parse(alert.createdAt)),
      project: project.name,
      projectGuid: project.guid,
      tags: [...new Set([...artifact.tags, ...alert.tags])],
      before,
      after,
    });
  }
  return results;
}

export const alertHandlers: Handlers<typeof alertRoutes> = {
  async 'GET /api/v1/alerts'({ services, caller, input }) {
    const { total, found } = await listAlerts(services, caller, input);
    return { total, results: found.map(({ alert }) => alert) };
  },

  'POST /api/v1/alerts/state': async ({ services, caller, input }) => ({
    changed: await services.workspace
      .transaction()
      .execute((db) => decideAlerts(db, caller, input)),
  }),

  async 'POST /api/v1/alerts/tags'({ services, caller, input }) {
    await services.workspace.transaction().execute((db) => tagAlerts(db, caller, input));
    return { success: true };
  },

  'GET /api/v1/monitors': ({ services, caller, input }) => listMonitors(services, caller, input),

  async 'POST /api/v1/monitors/:artifact'({ services, caller, input }) {
    await services.workspace.transaction().execute((db) => setTouching(db, caller, input));
    return { success: true };
  },

  async 'POST /api/v1/monitors/:artifact/refresh'({ services, caller, input }) {
    const monitor = await openMonitor(services.workspace, caller, input.artifact);
    const pairings = await askAbout(services, [monitor], { priority: 'person', freshMs: 0 });
    return { asked: pairings.map(({ source }) => source.service.label) };
  },

  async 'GET /pt/v2/monitor'({ services, caller, input }) {
    const { workspace } = services;
    if (input.project) await findProject(workspace, caller, input.project);
    if (input.artifact) {
      const artifactOf = await loadArtifacts(workspace, caller, [input.artifact]);
      // It throws for one that is missing or hidden.
      artifactOf(input.artifact);
    }
    const { total, found } = await listAlerts(services, caller, { ...input, kind: 'monitor' });
    return { success: true, totalRecords: total, results: byArtifact(found) };
  },

  async 'GET /pt/v2/account/notifications'({ services, caller }) {
    const listing = { state: 'new', subscribed: true, size: MOST_NOTIFICATIONS } as const;
    const { found } = await listAlerts(services, caller, listing);
    return {
      notifications: found.map(({ alert, headline }) => ({
        username: caller.username,
        headline,
        // Machines of ours are kept off the spec's routes.
        content: alert.kind === 'match' ? '' : describeChange(alert).join('\n'),
        generated: toPlainTime(Date.parse(alert.createdAt)),
        type: 'alert' as const,
      })),
    };
  },
};
