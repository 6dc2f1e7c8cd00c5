import { HOUR_MS } from '#contract/time.ts';
import { audit } from '#server/platform/auth/audit.ts';
import type { Caller } from '#server/platform/auth/caller.ts';
import { bit } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { conflict, forbidden, invalid } from '#server/platform/errors.ts';
import type { Parsed } from '#server/platform/module.ts';
import { sealSecret } from '#server/platform/outbound/secrets.ts';
import type { Services } from '#server/platform/services.ts';
import {
  findLiveSource,
  type LiveSource,
  saveSource,
  type SourceChange,
  type SourceId,
} from './catalogue.ts';
import { requestSweep } from './discovery/sweep.ts';
import { forgetMarks } from './marks.ts';

type Edit = Parsed<'POST /api/v1/live-sources/:name'>;

const originOf = (address: string): string | undefined => URL.parse(address)?.origin;

function checkFolderAccess(caller: Caller, { kind }: LiveSource): void {
  if (kind === 'folder' && !caller.operator) {
    throw forbidden('Only the operator may change a watched folder.');
  }
}

function checkEdit(source: LiveSource, edit: Edit): void {
  const { service, stored, kind } = source;
  if (edit.key && !service.key) throw invalid(`${service.label} takes no key.`, 'key');
  if (edit.address && (kind === 'folder' || kind === 'target')) {
    throw invalid(`The address of ${service.label} cannot be changed here.`, 'address');
  }
  if (!edit.enabled) return;
  if (service.terms && !stored.termsAcceptedBy && !edit.acceptTerms) {
    throw invalid(`Accept the terms of ${service.label} first.`, 'acceptTerms');
  }
  if (kind === 'provider' && !(edit.address ?? source.address)) {
    throw invalid('Enter the server’s address first.', 'address');
  }
}

/** What failed under the old settings may work under the new ones. */
async function forgetFailures(db: WorkspaceDb, { tenantId, name }: SourceId): Promise<void> {
  await db
    .deleteFrom('answers')
    .where((where) => where.and({ tenantId, provider: name }))
    .where('state', 'in', ['failed', 'needs-key', 'rate-limited'])
    .execute();
}

export async function editSource(
  services: Services,
  caller: Caller,
  source: LiveSource,
  edit: Edit,
): Promise<void> {
  checkFolderAccess(caller, source);
  checkEdit(source, edit);
  const { enabled, key, address = source.address, perMinute, everyHours } = edit;
  const change: SourceChange = { perMinute, everyHours };
  if (enabled !== undefined) change.enabled = bit(enabled);
  if (edit.acceptTerms && !source.stored.termsAcceptedBy) change.termsAcceptedBy = caller.username;
  const { lastSuccessAt } = source.stored;
  if (everyHours && lastSuccessAt) change.nextRunAt = lastSuccessAt + everyHours * HOUR_MS;

  const isMoved = address !== source.address;
  if (isMoved) change.address = address;
  // A saved key could otherwise be read back, by pointing its source at one's own server.
  if (edit.removeKey || originOf(address) !== originOf(source.address)) change.sealedKey = null;
  if (key) change.sealedKey = sealSecret(services.config.dataDir, key);
  if (isMoved || key) Object.assign(change, { error: null, errorAt: null, nextRunAt: null });

  const changed = Object.keys(edit).filter((field) => field !== 'name' && field !== 'enabled');
  const switched = enabled === undefined ? [] : [enabled ? 'on' : 'off'];
  await services.workspace.transaction().execute(async (trx) => {
    await saveSource(trx, source, change);
    if (isMoved) await forgetMarks(trx, source);
    if (isMoved || key) await forgetFailures(trx, source);
    await requestSweep(trx, caller.tenantId);
    const detail = [...switched, ...changed].join(', ');
    await audit(trx, caller, { action: 'live-source.change', target: source.name, detail });
  });
}

export async function addSource(
  services: Services,
  caller: Caller,
  name: string,
  settings: SourceChange,
): Promise<void> {
  const id = { tenantId: caller.tenantId, name };
  if (await findLiveSource(services, id)) {
    throw conflict(`There is already a provider, a feed or a folder called ${name}.`, 'name');
  }
  await services.workspace.transaction().execute(async (trx) => {
    await saveSource(trx, id, { ...settings, enabled: 1 });
    await audit(trx, caller, { action: 'live-source.add', target: name });
  });
}

export async function removeSource(
  { workspace }: Services,
  caller: Caller,
  source: LiveSource,
): Promise<void> {
  checkFolderAccess(caller, source);
  const { tenantId, name } = source;
  await workspace.transaction().execute(async (trx) => {
    await forgetMarks(trx, source);
    await trx
      .deleteFrom('liveSources')
      .where((where) => where.and({ tenantId, name }))
      .execute();
    await audit(trx, caller, { action: 'live-source.remove', target: name });
  });
}
