// Whether a value was seen, and when. Every page, reply and command that says so asks here.
import { setImmediate as letOthersIn } from 'node:timers/promises';
import type { SeenFields } from '#contract/routes/lookup/pivots.ts';
import { EVIDENCE, type Evidence } from '#contract/terms/evidence.ts';
import type { Value } from '#contract/values/values.ts';
import { groupBy } from '#server/lib/group-by.ts';
import { presentedIds, readCertificates } from '#server/modules/certificates/read.ts';
import { rangesOfAs } from '#server/modules/networks/ranges.ts';
import { chunksOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { isoOrNull } from '#server/platform/http/wire.ts';
import type { Services } from '#server/platform/services.ts';
import { type Kind, OWN_KINDS } from '#server/records/fact.ts';
import { type Key, type KeyRange, textKey, valueKey, within } from '#server/records/keys.ts';
import type { Selection, Side } from '#server/store/sightings/model.ts';
import type { KeyPeriod } from '#server/store/sightings/periods.ts';
import { visibleSources, type VisibleSources } from '#server/store/sources/sources.ts';
import type { View } from '#server/store/sources/view.ts';
import { EventSearch } from './event-values.ts';
import {
  type KindCoverage,
  coverageOfValue,
  loadLogCoverage,
  sensorsOf,
  type ValueKind,
} from './log-coverage.ts';
import { hasUndatedWithin, keysWithUndated } from './undated-dns.ts';

declare module '#server/platform/module.ts' {
  interface Module {
    /** The providers that Spoor asked about these names by itself. Their answers show no name as seen. */
    ownQuestions?(db: WorkspaceDb, tenantId: number, names: string[]): Promise<OwnQuestion[]>;
  }
}

interface OwnQuestion {
  name: string;
  provider: string;
}

const EVIDENCE_OF_KIND: Record<Kind, Evidence> = {
  contact: 'network',
  lease: 'network',
  dns: 'dns',
  certificate: 'certificates',
  'certificate-field': 'certificates',
  service: 'scans',
  component: 'scans',
  tracker: 'scans',
  cookie: 'scans',
  'cookie-domain': 'scans',
  pair: 'scans',
  registration: 'whois',
  name: 'names',
};

const VALUES_A_STEP = 200;

type Search = Pick<Selection, 'sources' | 'kinds'> & { side: Side };

/** Both sides of every kind. Sharing a source does not share its contacts. */
function searchesOf(visible: VisibleSources, tenantId: number): Search[] {
  const own = visible.only((source) => source.tenantId === tenantId);
  const kinds = (Object.keys(EVIDENCE_OF_KIND) as Kind[]).filter(
    (kind) => !OWN_KINDS.includes(kind),
  );
  return (['subject', 'value'] as const).flatMap((side): Search[] => [
    { side, sources: visible.ids, kinds },
    { side, sources: own.ids, kinds: OWN_KINDS },
  ]);
}

/** The keys under which sightings name each value: its own, or every id of a certificate. */
async function loadKeys(view: View, values: readonly Value[]): Promise<(value: Value) => Key[]> {
  const hashes = values.filter(({ type }) => type === 'hash').map(({ text }) => text);
  const certificates = await readCertificates(view, hashes);
  const ids = await presentedIds(view, [...certificates.values()]);
  const idsByHash = new Map([...certificates.keys()].map((hash, index) => [hash, ids[index]]));
  return (value) => idsByHash.get(value.text)?.map(textKey) ?? [valueKey(value)];
}

/** A block or an AS number was seen when any of its addresses was. */
async function rangesOf({ reference }: Services, view: View, value: Value): Promise<KeyRange[]> {
  if (value.type === 'cidr') return [within(value)];
  if (value.type !== 'asn') return [];
  const announced = await rangesOfAs(reference, view.sources, value.number);
  return announced.map(({ first, last }) => ({ from: first, to: last }));
}

async function periodsWithin(
  { sightings }: View,
  searches: readonly Search[],
  ranges: readonly KeyRange[],
): Promise<KeyPeriod[]> {
  const periods: KeyPeriod[] = [];
  for (const search of ranges.length > 0 ? searches : []) {
    const occupied = new Set(await sightings.occupied(search, ranges));
    for (const keys of ranges.filter((_, position) => occupied.has(position))) {
      periods.push(...(await sightings.periods({ ...search, keys })));
      await letOthersIn();
    }
  }
  return periods;
}

async function periodsOf({ sightings }: View, searches: readonly Search[], keys: Key[]) {
  const found: KeyPeriod[][] = [];
  for (const search of searches) found.push(await sightings.periods({ ...search, keys }));
  return found.flat();
}

async function ownQuestionsAbout(services: Services, tenantId: number, values: readonly Value[]) {
  const names = values.filter(({ type }) => type === 'domain').map(({ text }) => text);
  const asked = services.modules.map(
    (module) => module.ownQuestions?.(services.workspace, tenantId, names) ?? [],
  );
  return groupBy((await Promise.all(asked)).flat(), ({ name }) => name);
}

type Period = Omit<KeyPeriod, 'key'>;

/** When own machines dealt with each URL and hash. It is one pass for any number of them. */
async function periodsInEvents(view: View, sources: number[], values: readonly Value[]) {
  const periods = new Map<string, Period>();
  const search = await EventSearch.withAliases(view, values);
  if (Object.keys(search.tests).length === 0) return periods;

  const selection = { sources, ...search.selection };
  for await (const events of view.sightings.events.scan(selection, ['time', ...search.fields])) {
    for (const event of events) {
      for (const value of search.valuesIn(event)) {
        const { firstSeen = Infinity, lastSeen = 0 } = periods.get(value) ?? {};
        periods.set(value, {
          kind: 'contact',
          firstSeen: Math.min(firstSeen, event.time),
          lastSeen: Math.max(lastSeen, event.time),
        });
      }
    }
  }
  return periods;
}

const UNKNOWN_NETWORK: KindCoverage = {
  isChecked: false,
  note: 'Its addresses are not known. Import a table of networks, such as ip2asn.',
};

function toSeen(periods: readonly Period[], isUndated: boolean): SeenFields {
  const times = periods.flatMap((each) => [each.firstSeen, each.lastSeen]).sort((a, b) => a - b);
  const found = new Set(periods.map(({ kind }) => EVIDENCE_OF_KIND[kind]));
  if (isUndated) found.add('dns');
  return {
    seen: 'seen',
    note: null,
    firstSeen: isoOrNull(times[0]),
    lastSeen: isoOrNull(times.at(-1)),
    seenIn: EVIDENCE.filter((evidence) => found.has(evidence)),
  };
}

function toUnseen({ isChecked, note }: KindCoverage): SeenFields {
  const seen = isChecked ? 'not_seen' : 'not_checked';
  return { seen, note, firstSeen: null, lastSeen: null, seenIn: [] };
}

/**
 * Reads when each value itself was seen, and returns a way to look each one up. A URL or an e-mail
 * address is not seen because its host was.
 */
export async function loadSeen(
  services: Services,
  tenantId: number,
  values: readonly Value[],
): Promise<(value: Value) => SeenFields> {
  const visible = await visibleSources(services.workspace, tenantId);
  const view = { sightings: services.sightings, sources: visible.ids };
  const searches = searchesOf(visible, tenantId);
  const sensors = sensorsOf(visible, tenantId);
  const inEvents = await periodsInEvents(view, sensors.ids, values);
  const answers = new Map<string, SeenFields>();
  // Its cost grows with the days that are stored, and only a value that was not seen needs it.
  let coverageOf: ((kind: ValueKind) => KindCoverage) | undefined;

  for (const some of chunksOf(values, VALUES_A_STEP)) {
    const keysOf = await loadKeys(view, some);
    const keys = [...new Set(some.flatMap(keysOf))];
    const found = await periodsOf(view, searches, keys);
    const byKey: Map<Key, KeyPeriod[]> = groupBy(found, ({ key }) => key);
    for (const [name, asked] of await ownQuestionsAbout(services, tenantId, some)) {
      const key = valueKey({ type: 'domain', text: name });
      const others = visible.only((source) => !asked.some((own) => own.provider === source.name));
      byKey.set(key, await periodsOf(view, searchesOf(others, tenantId), [key]));
    }
    const undated = await keysWithUndated(view, keys);

    for (const value of some) {
      const own = keysOf(value).flatMap((key) => byKey.get(key) ?? []);
      const ranges = await rangesOf(services, view, value);
      const inRanges = await periodsWithin(view, searches, ranges);
      const periods = [...own, ...inRanges, inEvents.get(value.text) ?? []].flat();
      const isUndated = undated.has(valueKey(value)) || (await hasUndatedWithin(view, ranges));

      if (periods.length > 0 || isUndated) {
        answers.set(value.text, toSeen(periods, isUndated));
      } else if (value.type === 'asn' && ranges.length === 0) {
        answers.set(value.text, toUnseen(UNKNOWN_NETWORK));
      } else {
        coverageOf ??= await loadLogCoverage(view.sightings, sensors);
        answers.set(value.text, toUnseen(coverageOfValue(coverageOf, value)));
      }
    }
    await letOthersIn();
  }
  return ({ text }) => answers.get(text) as SeenFields;
}
