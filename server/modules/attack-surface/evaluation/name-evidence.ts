import { dayNumber, readTime } from '#contract/time.ts';
import { splitName } from '#contract/values/domains.ts';
import type {
  Evidence,
  Seen,
  SeenRegistration,
} from '#server/modules/attack-surface/insights/evidence.ts';
import { type Current, readCurrentByKey, type Version } from '#server/modules/whois/read.ts';
import { type Resolution, RESOLUTION } from '#server/records/dns-resolution.ts';
import { type Key, keyText, keyType } from '#server/records/keys.ts';
import type { Observations, SeenDocument } from './observations.ts';
import { endDnsRecords } from './timeline.ts';

export interface NameEvidence extends Pick<
  Evidence,
  'kind' | 'dns' | 'emptyAnswers' | 'registrations'
> {
  /** Where the name points now. An address points at itself. */
  addresses: Key[];
  /** The other names whose records were read. */
  related: Key[];
}

const READ_TYPES = new Set(['A', 'AAAA', 'CNAME', 'TXT']);

function kindOf(key: Key): Evidence['kind'] {
  if (keyType(key) === 'ip') return 'address';
  return splitName(keyText(key)).kind === 'domain' ? 'domain' : 'host';
}

/** Renewals only move the expiry later, so that orders records even when they carry no time. */
function inSequence(records: SeenRegistration[], absence?: Seen): SeenRegistration[] {
  const sorted = records.toSorted(
    (a, b) => dayNumber(a.expires ?? 0) - dayNumber(b.expires ?? 0) || a.lastSeen - b.lastSeen,
  );
  return sorted.map((record, index) => {
    const next = sorted[index + 1] ?? absence;
    return { ...record, endedAt: next ? Math.max(record.lastSeen, next.firstSeen) : null };
  });
}

/** A registry's "no match" ends the records before it, and is itself ended by the next one. */
function toRegistrations(observations: Observations, current?: Current): SeenRegistration[] {
  if (!current) return [];
  const toSeen = (version: Version): SeenRegistration => ({
    ...observations.seen({ ...version, source: version.sources[0] ?? 0 }),
    expires: readTime(version.expires),
    statuses: version.statuses,
  });
  const present = inSequence(current.versions.map(toSeen));
  if (!current.absence) return present;

  const absence = observations.seen(current.absence);
  // Equal replies are one document, whose period may reach back past a registration.
  if (absence.firstSeen < (current.ended[0]?.lastSeen ?? 0)) absence.firstSeen = absence.lastSeen;
  const next = current.versions.at(-1);
  const endedAt = next ? Math.max(absence.lastSeen, next.firstSeen) : null;
  return [
    ...inSequence(current.ended.map(toSeen), absence),
    { ...absence, endedAt, expires: null, statuses: [], notRegistered: true },
    ...present,
  ];
}

function absencesIn({ key, body, seen }: SeenDocument<Resolution>) {
  const lacking = Object.entries(body).filter(([, values]) => values.length === 0);
  return lacking.map(([type]) => ({ ...seen, name: keyText(key), type }));
}

/** What DNS and the registries say of each of these names or addresses. */
export async function readNameEvidence(
  observations: Observations,
  keys: readonly Key[],
): Promise<(key: Key) => NameEvidence> {
  const kinds = new Map(keys.map((key) => [key, kindOf(key)]));
  const names = keys.filter((key) => kinds.get(key) !== 'address');
  const domains = keys.filter((key) => kinds.get(key) === 'domain');
  const own = await observations.facts('dns', names);

  function relatedTo(key: Key): Key[] {
    const targets = own(key).flatMap(({ attribute, value }) =>
      attribute === 'CNAME' ? value : [],
    );
    return [
      ...new Set(kinds.get(key) === 'domain' ? [...targets, `${key}_dmarc.` as Key] : targets),
    ];
  }
  const others = await observations.facts('dns', names.flatMap(relatedTo));
  const resolutions = await observations.documents<Resolution>(RESOLUTION, [
    ...names,
    ...names.flatMap(relatedTo),
  ]);
  const registered = await readCurrentByKey(observations, domains);

  return (key) => {
    const kind = kinds.get(key) ?? 'host';
    const related = relatedTo(key);
    const facts = [...own(key), ...related.flatMap(others)].filter(({ attribute }) =>
      READ_TYPES.has(attribute),
    );
    const absences = [key, ...related].flatMap(resolutions).flatMap(absencesIn);
    const dns = endDnsRecords(
      facts.map((fact) =>
        Object.assign({ name: keyText(fact.subject), type: fact.attribute }, fact, {
          value: keyText(fact.value),
        }),
      ),
      absences,
    );
    const pointedAt = facts.flatMap(({ subject, value }, index) =>
      subject === key && keyType(value) === 'ip' && dns[index]?.endedAt === null ? value : [],
    );
    const addresses = kind === 'address' ? [key] : [...new Set(pointedAt)];
    const registrations = toRegistrations(observations, registered.get(key));
    const emptyAnswers = own(key).length > 0 ? absences : [];
    return { kind, dns, emptyAnswers, registrations, addresses, related };
  };
}
