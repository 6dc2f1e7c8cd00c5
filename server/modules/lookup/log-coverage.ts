// What own logs could have shown. "Not seen" may be said of nothing else.
import type { IndicatorType } from '#contract/terms/intel.ts';
import { dayNumber, earliest, latest, toDay } from '#contract/time.ts';
import type { Value } from '#contract/values/values.ts';
import type { Key, KeyRange } from '#server/records/keys.ts';
import type { Content, CoveredDay } from '#server/store/events/model.ts';
import type { SourceTotals } from '#server/store/sightings/schema.ts';
import type { SightingsStore } from '#server/store/sightings/store.ts';
import type { Source, VisibleSources } from '#server/store/sources/sources.ts';
import { isFragmentOnly } from './event-values.ts';

/** The types of indicator, with URLs parted by what it takes to see one. */
export type ValueKind = IndicatorType | `${'https' | 'query' | 'https_query' | 'fragment'}_url`;

interface Need {
  /** Any of these in an event could show it. */
  contents: Content[];
  /** A day that has this could not, after all. */
  unless?: Content;
  /** So could a sighting with such a key, where no event has them. */
  keys?: KeyRange;
  what: string;
  /** What to switch on. */
  remedy: string;
}

const range = (from: string, to: string): KeyRange => ({ from: from as Key, to: to as Key });

const fileHash = (content: Content, name: string): Need => ({
  contents: [content],
  what: `${name} hashes of files`,
  remedy: `Switch on ${name} for files: in Zeek’s files.log, or with force-hash in Suricata’s files log.`,
});

const NEEDS: Partial<Record<ValueKind, Need>> = {
  domain: {
    contents: ['name'],
    keys: range('n', 'o'),
    what: 'host names',
    remedy: 'Import DNS, TLS or proxy logs.',
  },
  ip: {
    contents: ['addresses'],
    keys: range('4', '7'),
    what: 'addresses of servers',
    remedy: 'Import connection logs, or DNS logs with their answers.',
  },
  url: {
    contents: ['url'],
    what: 'URLs',
    remedy: 'Import Zeek’s http.log, Suricata’s http events or a proxy’s log.',
  },
  https_url: {
    contents: ['httpsUrl'],
    what: 'paths of HTTPS requests',
    remedy: 'Import the log of a proxy that decrypts TLS, or look up the URL’s host.',
  },
  query_url: {
    contents: ['url'],
    unless: 'cutQuery',
    what: 'URLs with their queries',
    remedy: 'Import an HTTP or proxy log. In Squid, set strip_query_terms off.',
  },
  https_query_url: {
    contents: ['httpsUrl'],
    unless: 'cutQuery',
    what: 'paths and queries of HTTPS requests',
    remedy:
      'Import the log of a proxy that decrypts TLS and keeps queries, or look up the URL’s host.',
  },
  hash_md5: fileHash('md5', 'MD5'),
  hash_sha1: fileHash('sha1', 'SHA-1'),
  hash_sha256: fileHash('sha256', 'SHA-256'),
  certificate_sha1: {
    contents: ['certificateSha1'],
    what: 'SHA-1 fingerprints of certificates',
    remedy: 'Switch on Suricata’s extended tls log.',
  },
  certificate_sha256: {
    contents: ['certificateSha256'],
    what: 'SHA-256 fingerprints of certificates',
    remedy: 'Import the ssl.log of Zeek 4.1 or later.',
  },
  ja3: {
    contents: ['ja3', 'ja3s'],
    what: 'JA3 fingerprints',
    remedy: 'Load Zeek’s ja3 package, or switch on ja3-fingerprints in Suricata.',
  },
  ja4: {
    contents: ['ja4'],
    what: 'JA4 fingerprints',
    remedy: 'Load Zeek’s ja4 package, or switch on ja4-fingerprints in Suricata.',
  },
};

/** The types of indicator that some log can show. */
export const LOGGED_TYPES = Object.keys(NEEDS).filter(
  (kind) => !kind.endsWith('_url'),
) as IndicatorType[];

export function kindOfUrl(url: string): ValueKind {
  if (isFragmentOnly(url)) return 'fragment_url';
  if (url.includes('?')) return url.startsWith('https:') ? 'https_query_url' : 'query_url';
  return url.startsWith('https:') ? 'https_url' : 'url';
}

/** A bare hash is taken for a file's. `coverageOfValue` adds what else it may be. */
export function kindOfValue(value: Value): ValueKind {
  switch (value.type) {
    case 'url':
      return kindOfUrl(value.text);
    case 'hash':
      return value.algorithm === 'ja4' ? 'ja4' : `hash_${value.algorithm}`;
    case 'cidr':
    case 'asn':
      return 'ip';
    case 'cve':
      return 'other';
    default:
      return value.type;
  }
}

export function couldShow({ fields }: CoveredDay, kind: ValueKind): boolean {
  const { contents = [], unless } = NEEDS[kind] ?? {};
  if (unless && fields.includes(unless)) return false;
  return contents.some((content) => fields.includes(content));
}

export function isInsideSensor({ kind, vantage, removing }: Source): boolean {
  return kind === 'sensor' && vantage === 'inside' && !removing;
}

/** Another tenant's sensor, even if shared, is not "here". Nor is one that stands outside. */
export function sensorsOf(sources: VisibleSources, tenantId: number): VisibleSources {
  return sources.only((source) => source.tenantId === tenantId && isInsideSensor(source));
}

export interface KindCoverage {
  isChecked: boolean;
  /** What to switch on, or the period in which it was logged if that is not all of the logs'. */
  note: string | null;
}

type Dated = Pick<SourceTotals, 'firstSeen' | 'lastSeen'>;

function periodOf(dated: readonly Dated[]): [first: number, last: number] {
  return [
    earliest(dated.map(({ firstSeen }) => firstSeen)) ?? 0,
    latest(dated.map(({ lastSeen }) => lastSeen)) ?? 0,
  ];
}

function describePart({ what }: Need, logged: Dated[], all: Dated[]): string | null {
  const [[first, last], [start, end]] = [periodOf(logged), periodOf(all)];
  const isWhole = dayNumber(first) <= dayNumber(start) && dayNumber(last) >= dayNumber(end);
  return isWhole ? null : `Your logs hold ${what} only from ${toDay(first)} to ${toDay(last)}.`;
}

/** Returns a way to ask, for any kind of value, whether the logs of these sensors could show it. */
export async function loadLogCoverage(
  sightings: SightingsStore,
  sensors: VisibleSources,
): Promise<(kind: ValueKind) => KindCoverage> {
  const days = await sightings.events.coverage({ sources: sensors.ids });
  const totals = (await sightings.sourceTotals()).filter(
    ({ source, firstSeen }) => sensors.ids.includes(source) && firstSeen !== null,
  );
  const areOff = sensors.all.every(({ contacts }) => !contacts);

  async function isInSightings(keys: KeyRange): Promise<boolean> {
    if (totals.length === 0) return false;
    const sources = totals.map(({ source }) => source);
    for (const side of ['value', 'subject'] as const) {
      const kinds = side === 'value' ? (['contact', 'dns'] as const) : (['dns'] as const);
      if ((await sightings.occupied({ sources, kinds, side }, [keys])).length > 0) return true;
    }
    return false;
  }

  function explainLack({ keys, what, remedy }: Need): string {
    if (totals.length === 0) return `There are no sensor logs yet. ${remedy}`;
    if (days.length > 0 || keys) return `Your logs hold no ${what}. ${remedy}`;
    return areOff
      ? 'Contacts are off, so no events are kept. Switch them on, and import the logs again.'
      : 'No events are stored. Import your sensors’ logs again to add them.';
  }

  async function judge(kind: ValueKind, need: Need): Promise<KindCoverage> {
    const logged = days.filter((day) => couldShow(day, kind));
    // Sightings reach back further than events, so for hosts the events' period is no limit.
    if (need.keys && (logged.length > 0 || (await isInSightings(need.keys)))) {
      return { isChecked: true, note: null };
    }
    if (logged.length === 0) return { isChecked: false, note: explainLack(need) };
    return { isChecked: true, note: describePart(need, logged, totals) };
  }

  const judged = new Map<string, KindCoverage>();
  for (const [kind, need] of Object.entries(NEEDS)) {
    judged.set(kind, await judge(kind as ValueKind, need));
  }
  const never = { isChecked: false, note: 'Network logs do not hold values of this kind.' };
  return (kind) => judged.get(kind) ?? never;
}

/** The fingerprints that look like a file's hash. */
const LOOK_ALIKES: Partial<Record<ValueKind, { kind: ValueKind; what: string }>> = {
  hash_md5: { kind: 'ja3', what: 'a JA3 fingerprint' },
  hash_sha1: { kind: 'certificate_sha1', what: 'a certificate’s fingerprint' },
  hash_sha256: { kind: 'certificate_sha256', what: 'a certificate’s fingerprint' },
};

/** A bare hash does not say what was hashed, so the note says where the other answer differs. */
export function coverageOfValue(
  coverageOf: (kind: ValueKind) => KindCoverage,
  value: Value,
): KindCoverage {
  const kind = kindOfValue(value);
  const [asFile, other] = [coverageOf(kind), LOOK_ALIKES[kind]];
  const asOther = other && coverageOf(other.kind);
  if (!asOther || asOther.isChecked === asFile.isChecked) return asFile;

  const answer = asOther.isChecked ? 'not seen' : 'not checked';
  const notes = [asFile.note, `As ${other.what}, it was ${answer}.`, asOther.note];
  return { ...asFile, note: notes.filter(Boolean).join(' ') };
}
