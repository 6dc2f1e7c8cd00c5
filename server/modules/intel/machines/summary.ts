import { sql } from 'kysely';
import { getDomain } from 'tldts';
import { splitName } from '#contract/values/domains.ts';
import { chunksOf, oneOf } from '#server/platform/db/sql.ts';
import type { ReferenceDb } from '#server/platform/db/tables.ts';
// Sums a sensor's contacts and leases up by machine and by registered domain.
import { type Key, keyText, keyType } from '#server/records/keys.ts';
import { deviceOf } from '#server/records/lease.ts';
import type { DatedFact } from '#server/store/sightings/model.ts';
import type { SensorDomain, SensorMachine } from './tables.ts';

/** Enough to tell a rare domain from a common one. More are counted from the contacts. */
export const MOST_MACHINES_KEPT = 10;
const DOMAINS_A_WRITE = 5000;
const FACTS_A_STEP = 250_000;

interface Use {
  firstSeen: number;
  machines: string[];
}

/** Each customer of a platform such as duckdns.org has a domain of its own. Local names have none. */
function registeredDomain(key: Key): string | null {
  const name = keyText(key);
  if (name.endsWith('.arpa') || !splitName(name).knownSuffix) return null;
  return getDomain(name, { allowPrivateDomains: true, extractHostname: false });
}

function addUse(use: Use, firstSeen: number, machine: string): void {
  use.firstSeen = Math.min(use.firstSeen, firstSeen);
  if (use.machines.length < MOST_MACHINES_KEPT && !use.machines.includes(machine)) {
    use.machines.push(machine);
  }
}

/** Adds a fact's period to a machine, and its device if that is the newest. */
function addToMachine(machine: SensorMachine, fact: DatedFact): void {
  machine.firstSeen = Math.min(machine.firstSeen, fact.firstSeen);
  machine.lastSeen = Math.max(machine.lastSeen, fact.lastSeen);
  if (fact.kind !== 'lease') return;

  const { mac, hostName } = deviceOf(fact);
  const isSame = machine.mac === mac;
  if (fact.lastSeen >= (machine.leasedAt ?? 0)) {
    machine.hostName = hostName ?? (isSame ? machine.hostName : null);
    machine.mac = mac;
    machine.leasedAt = fact.lastSeen;
  } else if (isSame) machine.hostName ??= hostName;
}

async function storeMachines(db: ReferenceDb, source: number, facts: DatedFact[]): Promise<void> {
  const keys = [...new Set(facts.map(({ subject }) => subject))];
  const stored = await db
    .selectFrom('sensorMachines')
    .selectAll()
    .where('source', '=', source)
    .where(oneOf('key', keys))
    .execute();

  const machines = new Map(stored.map((machine) => [machine.key, machine]));
  for (const fact of facts) {
    const { subject: key, firstSeen, lastSeen } = fact;
    let machine = machines.get(key);
    if (!machine) {
      machine = { source, key, firstSeen, lastSeen, leasedAt: null, mac: null, hostName: null };
      machines.set(key, machine);
    }
    addToMachine(machine, fact);
  }
  for (const rows of chunksOf([...machines.values()], 2000)) {
    await db.replaceInto('sensorMachines').values(rows).execute();
  }
}

async function storeDomains(db: ReferenceDb, source: number, uses: [string, Use][]): Promise<void> {
  const domains = uses.map(([domain]) => domain);
  const rows: SensorDomain[] = await db
    .selectFrom('sensorDomains')
    .selectAll()
    .where('source', '=', source)
    .where(oneOf('domain', domains))
    .execute();
  const stored = new Map(rows.map((row) => [row.domain, row]));

  const changed = uses.flatMap(([domain, { firstSeen, machines }]) => {
    const before = stored.get(domain);
    const use = {
      firstSeen: before?.firstSeen ?? firstSeen,
      machines: before?.machines.split(' ') ?? [],
    };
    for (const machine of machines) addUse(use, firstSeen, machine);
    const joined = use.machines.join(' ');
    const isSame = use.firstSeen === before?.firstSeen && joined === before.machines;
    return isSame ? [] : [[domain, use.firstSeen, joined]];
  });
  if (changed.length === 0) return;
  await sql`
    replace into sensorDomains
    select ${source}, value ->> 0, value ->> 1, value ->> 2
    from json_each(${JSON.stringify(changed)})`.execute(db);
}

/** Sums up facts of one sensor as they come, and saves them in steps. Adding one again changes nothing. */
export class SummaryWriter {
  /** A contact for each machine, which spans all of its contacts. */
  private readonly periods = new Map<Key, DatedFact>();
  private readonly leases: DatedFact[] = [];
  private readonly byDomain = new Map<string, Use>();
  private readonly byName = new Map<Key, Use | null>();
  private unsaved = 0;

  constructor(
    private readonly db: ReferenceDb,
    readonly source: number,
  ) {}

  async add(facts: readonly DatedFact[]): Promise<void> {
    for (const fact of facts) {
      if (fact.kind === 'lease') this.leases.push(fact);
      else if (fact.kind === 'contact') this.addContact(fact);
    }
    this.unsaved += facts.length;
    if (this.unsaved >= FACTS_A_STEP) await this.save();
  }

  async save(): Promise<void> {
    const { db, source, periods, leases, byDomain, byName } = this;
    const ofMachines = [...periods.values(), ...leases.splice(0)];
    if (ofMachines.length > 0) await storeMachines(db, source, ofMachines);
    for (const uses of chunksOf([...byDomain], DOMAINS_A_WRITE)) {
      await storeDomains(db, source, uses);
    }

    for (const saved of [periods, byDomain, byName]) saved.clear();
    this.unsaved = 0;
  }

  private addContact(contact: DatedFact): void {
    const { subject, value, firstSeen, lastSeen } = contact;
    let period = this.periods.get(subject);
    if (!period) this.periods.set(subject, (period = { ...contact }));
    period.firstSeen = Math.min(period.firstSeen, firstSeen);
    period.lastSeen = Math.max(period.lastSeen, lastSeen);

    if (keyType(value) !== 'domain') return;
    let use = this.byName.get(value);
    if (use === undefined) this.byName.set(value, (use = this.useOf(value)));
    if (use) addUse(use, firstSeen, period.subject);
  }

  private useOf(name: Key): Use | null {
    const domain = registeredDomain(name);
    if (!domain) return null;
    const use = this.byDomain.get(domain) ?? { firstSeen: Infinity, machines: [] };
    this.byDomain.set(domain, use);
    return use;
  }
}
