import { groupBy } from '#server/lib/group-by.ts';
import { chunksOf } from '#server/platform/db/sql.ts';
import type { Services } from '#server/platform/services.ts';
import type { ChangeSet } from '#server/store/sightings/model.ts';
import { openView, type TenantView } from '#server/store/sources/view.ts';
import { startAndStopMonitors } from './baseline.ts';
import { evaluate } from './evaluate.ts';
import { monitoredArtifacts, WATCHED_COLUMNS } from './monitor.ts';
import { WatchList } from './watch-list.ts';

const MONITORS_AT_ONCE = 100;

interface Watcher {
  tenantId: number;
  list: WatchList;
  view: TenantView;
}

async function openWatchers(services: Services): Promise<Watcher[]> {
  const all = await monitoredArtifacts(services.workspace).select(WATCHED_COLUMNS).execute();
  const watchers: Watcher[] = [];
  for (const [tenantId, monitors] of groupBy(all, (monitor) => monitor.tenantId)) {
    const view = await openView(services, tenantId);
    watchers.push({ tenantId, view, list: await WatchList.of(view, monitors) });
  }
  return watchers;
}

export async function followMonitors(
  services: Services,
  changeLog: AsyncIterable<ChangeSet>,
): Promise<void> {
  await startAndStopMonitors(services);

  let watchers: Watcher[] | undefined;
  for await (const changes of changeLog) {
    watchers ??= await openWatchers(services);
    for (const { view, list } of watchers) {
      if (view.sources.includes(changes.source)) list.take(changes);
    }
  }

  for (const { view, list } of watchers ?? []) {
    for (const foci of chunksOf([...list.touched.values()], MONITORS_AT_ONCE)) {
      await evaluate(services.workspace, view, foci);
    }
  }
}
