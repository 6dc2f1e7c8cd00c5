// Gathers all that a tenant may read about some names. `signs.ts` says what it means.
import { INBOUND_WAYS } from '#contract/terms/intel.ts';
import { DAY_MS, readTime } from '#contract/time.ts';
import { statementsUnder } from '#server/modules/intel/indicators/origins.ts';
import type { IntelView } from '#server/modules/intel/intel-view.ts';
import type { Question } from '#server/modules/look-alikes/tables.ts';
import { sensorsOf } from '#server/modules/lookup/log-coverage.ts';
import { readCurrent, registeredSince } from '#server/modules/whois/read.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import { type Resolution, RESOLUTION } from '#server/records/dns-resolution.ts';
import { type Key, keyText } from '#server/records/keys.ts';
import { REPORTED_NAME, type ReportedName } from '#server/records/reported-name.ts';
import type { Row } from '#server/store/sightings/model.ts';
import { NAMING_KINDS } from './arrivals.ts';

/** When each of some values was last seen. */
export type Seen = Map<string, number>;

const LISTS = [
  'machines',
  'addresses',
  'aliases',
  'mailServers',
  'certificates',
  'trackers',
  'loads',
  'reports',
] as const;

export interface Evidence extends Record<(typeof LISTS)[number], Seen> {
  sources: Set<number>;
  firstSeen: number;
  lastSeen: number;
  /** Only a tool's list of permutations names it, so it may not exist. */
  isGuess: boolean;
  registeredAt: number | null;
  /** When its domain was last known not to be registered, if that still holds. */
  absentAt: number | null;
  /** The latest whole answer of DNS, which unlike a log shows what is absent. */
  resolution: { at: number; records: Resolution } | null;
  /** What Spoor's own search found. */
  question: Question | null;
}

/** A registry's lookup can trail its zone, and the newest names are the most dangerous. */
const REGISTRY_LAG_MS = 2 * DAY_MS;

type EvidenceOf = (key: string) => Evidence;
type Period = Pick<Row, 'source' | 'firstSeen' | 'lastSeen'>;

const LIST_OF_RECORD: Record<string, (typeof LISTS)[number] | undefined> = {
  A: 'addresses',
  AAAA: 'addresses',
  CNAME: 'aliases',
  MX: 'mailServers',
};

function noEvidence(): Evidence {
  const lists = Object.fromEntries(LISTS.map((list) => [list, new Map()]));
  return {
    ...(lists as Record<(typeof LISTS)[number], Seen>),
    sources: new Set(),
    firstSeen: Infinity,
    lastSeen: 0,
    isGuess: true,
    registeredAt: null,
    absentAt: null,
    resolution: null,
    question: null,
  };
}

function note(seen: Seen, value: string, time: number): void {
  seen.set(value, Math.max(time, seen.get(value) ?? 0));
}

function widen(evidence: Evidence, { source, firstSeen, lastSeen }: Period, isGuess = false): void {
  evidence.sources.add(source);
  evidence.firstSeen = Math.min(evidence.firstSeen, firstSeen);
  evidence.lastSeen = Math.max(evidence.lastSeen, lastSeen);
  evidence.isGuess &&= isGuess;
}

function addAsSubject(evidence: Evidence, row: Row): void {
  const { kind, attribute, value, lastSeen } = row;
  widen(evidence, row);
  const records = kind === 'dns' && LIST_OF_RECORD[attribute];
  if (records) note(evidence[records], keyText(value), lastSeen);
  if (kind === 'certificate') note(evidence.certificates, keyText(value), lastSeen);
  if (kind === 'pair') note(evidence.loads, keyText(value), lastSeen);
  // Servers of one make share a JARM, whoever runs them.
  if (kind === 'tracker' && attribute !== 'JarmHash') {
    note(evidence.trackers, keyText(value), lastSeen);
  }
}

async function addSightings(intel: IntelView, keys: Key[], evidenceOf: EvidenceOf): Promise<void> {
  const { sightings } = intel.services;
  const selection = { sources: intel.sourceIds, keys };
  const sensors = sensorsOf(intel.sources, intel.tenantId).ids;
  const own = intel.sources.only(({ tenantId }) => tenantId === intel.tenantId).ids;

  const asSubject = { ...selection, side: 'subject', kinds: NAMING_KINDS.subject } as const;
  for await (const rows of sightings.scan(asSubject)) {
    for (const row of rows) addAsSubject(evidenceOf(row.subject), row);
  }

  const asValue = { ...selection, side: 'value', kinds: NAMING_KINDS.value } as const;
  for await (const rows of sightings.scan(asValue)) {
    for (const row of rows) {
      const { kind, subject, attribute, source, lastSeen } = row;
      // Sharing a source does not share its contacts.
      if (kind === 'contact' && !own.includes(source)) continue;
      const evidence = evidenceOf(row.value);
      widen(evidence, row);

      if (kind === 'certificate-field') note(evidence.certificates, keyText(subject), lastSeen);
      const isOutbound = kind === 'contact' && !INBOUND_WAYS.some((way) => way === attribute);
      if (isOutbound && sensors.includes(source)) {
        note(evidence.machines, keyText(subject), lastSeen);
      }
    }
  }
}

function addResolution(evidence: Evidence, records: Resolution, at: number): void {
  if (at >= (evidence.resolution?.at ?? 0)) evidence.resolution = { at, records };
}

async function addDocuments(intel: IntelView, keys: Key[], evidenceOf: EvidenceOf): Promise<void> {
  const { sightings } = intel.services;
  const selection = { sources: intel.sourceIds, keys };

  for (const stored of await sightings.documents<Resolution>({ ...selection, kind: RESOLUTION })) {
    addResolution(evidenceOf(stored.key), stored.body, stored.lastSeen);
  }

  const reports = await sightings.documents<ReportedName>({ ...selection, kind: REPORTED_NAME });
  for (const report of reports) {
    const { status, registered } = report.body;
    const evidence = evidenceOf(report.key);
    widen(evidence, report, status === 'unchecked');
    evidence.registeredAt ??= status === 'new' ? report.firstSeen : readTime(registered);
  }
}

async function addReports(intel: IntelView, keys: Key[], evidenceOf: EvidenceOf): Promise<void> {
  for (const statement of await statementsUnder(intel, keys)) {
    const { key, sourceId, firstSeen, reportedAt, role, status, article } = statement;
    const evidence = evidenceOf(key);
    widen(evidence, { source: sourceId, firstSeen: firstSeen ?? reportedAt, lastSeen: reportedAt });
    if (role === 'indicator' && status !== 'revoked') {
      note(evidence.reports, article.title, reportedAt);
    }
  }
}

async function addAnswers(intel: IntelView, evidence: Map<string, Evidence>): Promise<void> {
  const questions = await intel.services.workspace
    .selectFrom('lookAlikeQuestions')
    .selectAll()
    .where((where) => where.and({ tenantId: intel.tenantId, search: 'permutations' }))
    .where(oneOf('subject', [...evidence.keys()]))
    .execute();

  for (const question of questions) {
    const { subject, answer, answeredAt } = question;
    const known = evidence.get(subject);
    if (!known || !answer || !answeredAt) continue;
    known.question = question;
    known.isGuess &&= question.foundAt === null;
    addResolution(known, JSON.parse(answer) as Resolution, answeredAt);
  }
}

async function addRegistrations(intel: IntelView, evidence: Map<string, Evidence>): Promise<void> {
  const view = { sightings: intel.services.sightings, sources: intel.sourceIds };
  const values = [...evidence.keys()].map((text) => ({ type: 'domain' as const, text }));
  for (const [name, current] of await readCurrent(view, values)) {
    const known = evidence.get(name) as Evidence;
    known.registeredAt = registeredSince(current)?.time ?? known.registeredAt;
    if (current.state !== 'not-registered') continue;
    known.absentAt = current.absence.lastSeen - REGISTRY_LAG_MS;
  }
}

/** By name. A name that nothing readable holds is left out. */
export async function readEvidence(intel: IntelView, keys: Key[]): Promise<Map<string, Evidence>> {
  const byKey = new Map<string, Evidence>(keys.map((key) => [key, noEvidence()]));
  const evidenceOf = (key: string): Evidence => byKey.get(key) as Evidence;
  const byName = new Map(keys.map((key) => [keyText(key), evidenceOf(key)]));

  await addSightings(intel, keys, evidenceOf);
  await addDocuments(intel, keys, evidenceOf);
  await addReports(intel, keys, evidenceOf);
  await addAnswers(intel, byName);
  await addRegistrations(intel, byName);
  return new Map(
    [...byName].filter(([, { sources, question }]) => sources.size || question?.foundAt),
  );
}
