// Finds the names to assess: in the change log, in lists of indicators, and in history.
import { namesListed } from '#server/modules/intel/indicators/listed-names.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import type { Kind } from '#server/records/fact.ts';
import { type Key, keyText, type KeyRange } from '#server/records/keys.ts';
import { NO_REGISTRATION } from '#server/records/registrations/registration.ts';
import { REPORTED_NAME } from '#server/records/reported-name.ts';
import type { ChangeSet } from '#server/store/sightings/model.ts';
import { isCandidate, type Scope } from './scope.ts';

const EVERY_NAME = { from: 'n', to: 'o' } as KeyRange;
const DOCUMENTS_A_STEP = 10_000;
/** Reference records that can change whether a name is reported, or popular. */
const JUDGING = [
  'article',
  'indicator',
  'edition',
  'downloadEnd',
  'warningList',
  'warningEntry',
  'ranking',
];

/** The kinds of sighting that can have a name on each side. */
export const NAMING_KINDS = {
  subject: ['dns', 'name', 'certificate', 'component', 'tracker', 'cookie', 'pair', 'registration'],
  value: ['dns', 'pair', 'certificate-field', 'registration', 'contact'],
} satisfies Record<string, Kind[]>;

/** The keys of the stored look-alikes: all, or those under some registered domains. */
export async function storedKeys({ intel }: Scope, domains: string[] | null): Promise<Key[]> {
  if (domains?.length === 0) return [];
  const all = intel.services.workspace
    .selectFrom('lookAlikes')
    .select('key')
    .where('tenantId', '=', intel.tenantId);
  const rows = await (domains ? all.where(oneOf('domain', domains)) : all).execute();
  return rows.map(({ key }) => key);
}

/** What the change log of one run means for one tenant. */
export class Arrivals {
  /** The look-alikes of which something arrived. */
  readonly keys = new Set<Key>();
  /** The domains of which a registry said something. */
  readonly domains = new Set<string>();
  /** Any stored look-alike may have changed. */
  touchesAll = false;
  /** Names may have become readable without passing through the change log. */
  revealsSightings = false;
  revealsIndicators = false;
  private stored: Set<Key> | undefined;

  constructor(readonly scope: Scope) {}

  async add(changes: ChangeSet): Promise<void> {
    const { sources, tenantId } = this.scope.intel;
    const source = sources.all.find(({ id }) => id === changes.source);
    // Of a source that was removed or withdrawn, nothing tells who could read it.
    this.touchesAll ||= changes.revised;
    if (!source) return;

    if (changes.revised) {
      this.revealsSightings ||= source.tenantId !== tenantId;
      this.revealsIndicators ||= source.kind !== 'sensor';
    }
    this.touchesAll ||= changes.references.some((type) => JUDGING.includes(type));

    await this.addNames(changes);
    for (const { kind, key } of changes.documents) {
      if (isCandidate(this.scope, key)) this.keys.add(key);
      if (kind === 'registration' || kind === NO_REGISTRATION) this.domains.add(keyText(key));
    }

    // A tracker of ours may be learned after a look-alike was seen to serve it.
    this.touchesAll ||=
      source.kind !== 'sensor' &&
      changes.facts.some(
        ({ kind, subject }) => kind === 'tracker' && this.scope.isUnderWatched(subject),
      );
  }

  /** The name of a fact that is seen again was scored when the fact was new. */
  private async addNames(changes: ChangeSet): Promise<void> {
    const stored = (this.stored ??= new Set(await storedKeys(this.scope, null)));
    const scored = new Set<Key>();
    changes.eachName((key, isOfNewFact) => {
      if (isOfNewFact && scored.has(key)) return;
      if (isOfNewFact) scored.add(key);
      const resembles = isOfNewFact ? isCandidate(this.scope, key) : stored.has(key);
      // A copy, since a slice would keep the whole entry in memory.
      if (resembles) this.keys.add(structuredClone(key));
    });
  }
}

async function candidatesAmong(scope: Scope, pages: AsyncIterable<Key[]>): Promise<Key[]> {
  const found: Key[] = [];
  for await (const keys of pages) found.push(...keys.filter((key) => isCandidate(scope, key)));
  return found;
}

async function* storedNames({ intel }: Scope): AsyncIterable<Key[]> {
  const { sightings } = intel.services;
  const sources = intel.sourceIds;
  for (const side of ['subject', 'value'] as const) {
    yield* sightings.scanKeys({ sources, side, kinds: NAMING_KINDS[side], keys: EVERY_NAME });
  }

  for (let keys = EVERY_NAME; ;) {
    const selection = { kind: REPORTED_NAME, sources, keys, limit: DOCUMENTS_A_STEP };
    const found = (await sightings.documents(selection)).map(({ key }) => key);
    yield found;
    if (found.length < DOCUMENTS_A_STEP) return;
    keys = { ...keys, from: `${found.at(-1)} ` as Key };
  }
}

export function candidatesInHistory(scope: Scope): Promise<Key[]> {
  return candidatesAmong(scope, storedNames(scope));
}

/** Among the indicators with ids after `after` and up to `upTo`. */
export function candidatesInLists(scope: Scope, after: number, upTo: number): Promise<Key[]> {
  return candidatesAmong(scope, namesListed(scope.intel, after, upTo));
}
