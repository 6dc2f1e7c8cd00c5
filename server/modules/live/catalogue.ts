import type { Selectable, Updateable } from 'kysely';
import type { LiveKind } from '#contract/terms/live.ts';
import type { WorkspaceDb, WorkspaceTables } from '#server/platform/db/tables.ts';
import { notFound } from '#server/platform/errors.ts';
import { openSecret } from '#server/platform/outbound/secrets.ts';
import type { Services } from '#server/platform/services.ts';
import type { Feed } from '#server/providers/feeds/feed.ts';
import { customFeed, feeds } from '#server/providers/feeds/registry.ts';
import type { Provider } from '#server/providers/provider.ts';
import { providers } from '#server/providers/registry.ts';
import type { OutsideService } from '#server/providers/service.ts';

type Row = Selectable<WorkspaceTables['liveSources']>;
export type SourceChange = Updateable<WorkspaceTables['liveSources']>;

export interface SourceId {
  tenantId: number;
  name: string;
}

/** A provider, a feed or a watched folder, with what one tenant has set of it. */
interface Configured<Kind extends LiveKind, Service extends OutsideService> extends SourceId {
  kind: Kind;
  service: Service;
  enabled: boolean;
  address: string;
  stored: Partial<Row>;
}

export type ProviderSource = Configured<'provider' | 'target', Provider>;
export type FeedSource = Configured<'feed', Feed>;
export type FolderSource = Configured<'folder', OutsideService>;
export type LiveSource = ProviderSource | FeedSource | FolderSource;

export function isProvider(source: LiveSource): source is ProviderSource {
  return source.kind === 'provider' || source.kind === 'target';
}

export function needsNoAccount({ key, terms }: OutsideService): boolean {
  return !key?.required && !terms;
}

function watchedFolder(name: string, address: string): OutsideService {
  const description = 'Logs in a folder of the server, read as they grow.';
  return { name, label: name, description, website: null, address };
}

export async function liveSourcesOf(services: Services, tenantId: number): Promise<LiveSource[]> {
  const rows = await services.workspace
    .selectFrom('liveSources')
    .selectAll()
    .where('tenantId', '=', tenantId)
    .orderBy('name')
    .execute();

  function configure<Kind extends LiveKind, Service extends OutsideService>(
    kind: Kind,
    service: Service,
    onByDefault = false,
  ): Configured<Kind, Service> {
    const { name } = service;
    const stored: Partial<Row> = rows.find((row) => row.name === name) ?? {};
    const address = stored.address ?? services.config.outbound.addresses[name] ?? service.address;
    const enabled = Boolean(stored.enabled ?? onByDefault);
    return { tenantId, name, kind, service, enabled, address, stored };
  }

  const added = rows.flatMap(({ added: kind, name, address, format }): LiveSource[] => {
    if (!kind || !address) return [];
    return kind === 'feed'
      ? [configure(kind, customFeed(name, address, format ?? undefined))]
      : [configure(kind, watchedFolder(name, address))];
  });
  return [
    ...providers.map((provider) => configure(provider.party, provider, needsNoAccount(provider))),
    ...feeds.map((feed) => configure('feed', feed)),
    ...added,
  ];
}

/** All sources of the tenants that have one which is enabled, or one which is running. */
export async function sourcesOfTenantsWith(
  services: Services,
  flag: 'enabled' | 'running',
): Promise<LiveSource[]> {
  const tenants = await services.workspace
    .selectFrom('liveSources')
    .select('tenantId')
    .distinct()
    .where(flag, '=', 1)
    .execute();
  const sources = tenants.map(({ tenantId }) => liveSourcesOf(services, tenantId));
  return (await Promise.all(sources)).flat();
}

export async function findLiveSource(services: Services, id: SourceId): Promise<LiveSource | null> {
  const all = await liveSourcesOf(services, id.tenantId);
  return all.find(({ name }) => name.toLowerCase() === id.name.toLowerCase()) ?? null;
}

export async function requireLiveSource(services: Services, id: SourceId): Promise<LiveSource> {
  const source = await findLiveSource(services, id);
  if (!source) throw notFound('The source');
  return source;
}

/** Empty if none is saved, or if it can no longer be decrypted. */
export function keyOf({ config }: Services, { stored }: LiveSource): string {
  return (stored.sealedKey && openSecret(config.dataDir, stored.sealedKey)) || '';
}

export function lacksKey(services: Services, source: LiveSource): boolean {
  return source.service.key?.required === true && keyOf(services, source) === '';
}

export function perMinuteOf({ stored, service }: ProviderSource): number {
  return stored.perMinute ?? service.perMinute;
}

export function everyHoursOf({ stored, service }: FeedSource): number {
  return stored.everyHours ?? service.everyHours;
}

export async function saveSource(
  db: WorkspaceDb,
  { tenantId, name }: SourceId,
  change: SourceChange,
): Promise<void> {
  await db
    .insertInto('liveSources')
    .values({ ...change, tenantId, name })
    .onConflict((existing) => existing.doUpdateSet({ ...change, name }))
    .execute();
}

/** The change that records how a call or a run ended. */
export function endedWith(error: string | null): SourceChange {
  const now = Date.now();
  return error ? { error, errorAt: now } : { error, errorAt: null, lastSuccessAt: now };
}
