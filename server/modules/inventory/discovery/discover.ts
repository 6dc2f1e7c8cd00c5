import { sql } from 'kysely';
import { type Identity, idOf } from '#server/modules/inventory/identity.ts';
import { storedAssets } from '#server/modules/inventory/stored-assets.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import { type Key, keyType } from '#server/records/keys.ts';
import { compareClaims } from './claims.ts';
import { everywhere, explore } from './explore.ts';
import { claimOf, type Discovery } from './plan.ts';
import { reconcile, type Run } from './reconcile.ts';
import { areaOf, type Survey } from './survey.ts';
import { compareKeys } from './territory.ts';
import type { Wildcards } from './wildcards.ts';

/** What new data mentions. */
export interface Touched {
  keys: ReadonlySet<Key>;
  registrations: boolean;
}

/** In the order of their keys, neighbours are read and written together. */
const inKeyOrder = (discoveries: Iterable<Discovery>): Discovery[] =>
  [...discoveries].sort((a, b) => compareKeys(a.key, b.key));

/** Derives the whole inventory afresh. */
export async function discoverAll(run: Run, survey: Survey): Promise<void> {
  await explore(survey, everywhere(survey));
  const { best } = survey.claims;
  const stored = await run.db
    .selectFrom('assets')
    .select(['type', 'key'])
    .where((where) => where.and(run.scope))
    .execute();
  const discoveries: Discovery[] = stored
    .filter((asset) => !best.has(idOf(asset)))
    .map((asset) => ({ ...asset, claim: null }));
  for (const claim of best.values()) discoveries.push({ type: claim.type, key: claim.key, claim });
  await reconcile(run, inKeyOrder(discoveries));
}

/** Whether the survey no longer bears out a stored reason. Only a full pass can find the next best. */
async function withdrawsAny({ db, scope }: Run, { claims }: Survey): Promise<boolean> {
  const assets = await db
    .selectFrom('assets')
    .select(['type', 'key', 'rule', 'parentType', 'parentKey', 'detail', 'origin', 'decided'])
    .where(oneOf('origin', [...claims.examined]))
    .where(sql<boolean>`+tenantId = ${scope.tenantId} and +vendorId = ${scope.vendorId}`)
    .execute();
  return assets.some((asset) => {
    const claim = claims.best.get(idOf(asset));
    // An asset that a person decided on keeps its last reason when nothing else speaks for it.
    return claim ? compareClaims(claim, claimOf(asset)) > 0 : !asset.decided;
  });
}

/** Its earlier names were listed as hosts, and only a full pass withdraws them. */
async function findsNewTunnel({ db, scope }: Run, { claims }: Survey): Promise<boolean> {
  const tunnels = [...claims.best.values()].filter(({ rule }) => rule === 'tunnel');
  return (await storedAssets(db, scope, tunnels)).size < tunnels.length;
}

/** The listed hosts, not examined so far, that a wildcard may have come to explain. */
async function underWildcards(
  { db, scope }: Run,
  { claims }: Survey,
  wildcards: Wildcards,
): Promise<Key[]> {
  const names = [...wildcards.names].filter((name) => !claims.examined.has(name));
  const listed = await storedAssets(
    db,
    scope,
    names.map((key) => ({ key })),
  );
  return [...listed.values()].map(({ key }) => key);
}

/**
 * Brings in what follows from new data, looking only at what that data mentions. `listed` holds
 * the stored assets among its keys. Returns false, having changed nothing, if that is not enough.
 */
export async function discoverTouched(
  run: Run,
  survey: Survey,
  touched: Touched,
  listed: readonly Identity[],
): Promise<boolean> {
  const { territory, claims } = survey;
  const keys = [...touched.keys];
  const start = {
    names: areaOf(keys.filter((key) => keyType(key) === 'domain' && territory.ownerOfName(key))),
    blocks: areaOf(keys.filter((key) => keyType(key) === 'ip' && territory.ownerOfAddress(key))),
    addresses: listed
      .map(({ key }) => key)
      .filter((key) => keyType(key) === 'ip' && !territory.ownerOfAddress(key)),
    registrations: touched.registrations,
  };
  const wildcards = await explore(survey, start);
  const suspects = await underWildcards(run, survey, wildcards);
  if (suspects.length > 0) {
    await explore(survey, {
      names: areaOf(suspects),
      blocks: [],
      addresses: [],
      registrations: false,
    });
  }
  if ((await withdrawsAny(run, survey)) || (await findsNewTunnel(run, survey))) return false;

  const discoveries = new Map<string, Discovery>(
    listed.map(({ type, key }) => [idOf({ type, key }), { type, key }]),
  );
  const found = [...claims.best.values()].filter(({ origin }) => origin !== '');
  const stored = await storedAssets(run.db, run.scope, found);
  for (const claim of found) {
    const known = stored.get(idOf(claim));
    const isBest = !known || compareClaims(claim, claimOf(known)) <= 0;
    discoveries.set(idOf(claim), {
      type: claim.type,
      key: claim.key,
      claim: isBest ? claim : undefined,
    });
  }
  await reconcile(run, inKeyOrder(discoveries.values()));
  return true;
}
