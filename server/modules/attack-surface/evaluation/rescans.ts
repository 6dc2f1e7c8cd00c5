import { earliest, HOUR_MS } from '#contract/time.ts';
import { groupBy } from '#server/lib/group-by.ts';
import type { Seen, SeenScannerFinding } from '#server/modules/attack-surface/insights/evidence.ts';
import { hostKey, type Key } from '#server/records/keys.ts';
import {
  type PassedCheck,
  passKey,
  resultId,
  scannedHost,
  type ScannerVisit,
  visitKey,
} from '#server/records/scanner-visits.ts';
import type { Aliases, Placed } from './aliases.ts';
import { type CheckList, readCheckLists } from './check-lists.ts';
import { gapsIn } from './gaps.ts';
import type { ByKey, Observations, SeenDocument } from './observations.ts';
import { whyUnproved } from './scan-scope.ts';

// What a tool's later scans of a host say of one of its results: fixed, or only absent.

/** A scanner's finding or, with an empty `check`, an open port. */
export type Result = Seen & Placed;
type Visit = SeenDocument<ScannerVisit>;
type Pass = SeenDocument<PassedCheck>;
type Outcome = Pick<Seen, 'endedAt' | 'gaps' | 'missed'>;

/** One run may reach a server by its name and by its address, this far apart. */
const SAME_RUN_MS = 12 * HOUR_MS;
const OTHER_SITE = 'It reached the server by another name or by address, and it has several sites.';

/** The keys under which a pass of this check would be stored: by its own host, then by an alias. */
export function passKeys(result: Placed, { hosts, dependsOnName, isShared }: Aliases): Key[] {
  const others = hosts.length > 1 || (dependsOnName && isShared) ? [] : hosts;
  return [passKey(result), ...others.map((host) => passKey(result, host))];
}

const startOf = ({ seen }: Visit): number => seen.firstSeen;

export class Rescans {
  private readonly results = new Map<Visit, Set<string>>();

  private constructor(
    readonly visitsOf: ByKey<Visit>,
    private readonly passesOf: ByKey<Pass>,
    private readonly checkLists: Map<string, CheckList>,
  ) {}

  /** `hosts` are the keys of every name and address that the results may be about. */
  static async read(observations: Observations, hosts: Key[], passes: Key[]): Promise<Rescans> {
    const visitsOf = await observations.documents<ScannerVisit>('scanner-visit', hosts);
    const lists = hosts.flatMap(visitsOf).flatMap(({ body }) => body.scope?.checkList ?? []);
    return new Rescans(
      visitsOf,
      await observations.documents('passed-check', [...new Set(passes)]),
      await readCheckLists(observations, lists),
    );
  }

  /** Undefined if its file does not list the host's results together. */
  private lists(visit: Visit, id: string): boolean | undefined {
    if (!visit.body.found) return undefined;
    const results = this.results.get(visit) ?? new Set(visit.body.found);
    this.results.set(visit, results);
    return results.has(id);
  }

  /** The same tool's scans of a host, from the same side of the firewall. */
  private visits({ tool, outside }: Result, key: Key | null): Visit[] {
    const visits = key ? this.visitsOf(key) : [];
    return visits.filter(({ seen, body }) => body.tool === tool && seen.outside === outside);
  }

  private passes({ check, outside, port }: Result, key: Key): Pass[] {
    const passes = check ? this.passesOf(key) : [];
    return passes.filter(
      ({ seen, body }) => seen.outside === outside && (body.port ?? port) === port,
    );
  }

  /** The scans of the result's server by its aliases, unless they are known to be blind to it. */
  private byAliases(result: Result, aliases: Aliases): { visits: Visit[]; passes: Pass[] } {
    const isServer = ({ body }: Visit | Pass): boolean =>
      (body.address ?? aliases.address) === aliases.address;
    // What such a scan finds is stored under the alias, so only its own list can show an absence.
    const visits = aliases.hosts
      .flatMap((host) => this.visits(result, hostKey(host)))
      .filter((visit) => isServer(visit) && visit.body.found);
    const passes = passKeys(result, aliases)
      .slice(1)
      .flatMap((key) => this.passes(result, key))
      .filter(isServer);

    const misses = [...passes, ...visits.filter((visit) => !this.lists(visit, resultId(result)))];
    const wasThere = ({ seen }: Visit | Pass): boolean =>
      seen.firstSeen <= result.lastSeen + SAME_RUN_MS &&
      seen.lastSeen >= result.firstSeen - SAME_RUN_MS;
    const isBlind = aliases.dependsOnName && misses.some(wasThere);
    return isBlind ? { visits: [], passes: [] } : { visits, passes };
  }

  /** `addresses` are the asset's present ones. Any server stands for one that a name has left. */
  judge(result: Result, addresses: string[], aliases: Aliases): Outcome {
    const isServer = ({ body: { address } }: Visit | Pass): boolean =>
      address === null || address === result.address || !addresses.includes(result.address ?? '');
    const other = this.byAliases(result, aliases);
    const visits = [...this.visits(result, visitKey(result)).filter(isServer), ...other.visits];
    const passes = [...this.passes(result, passKey(result)).filter(isServer), ...other.passes].map(
      ({ seen }) => seen,
    );
    if (visits.length === 0 && passes.length === 0) return { endedAt: null };

    visits.sort((a, b) => startOf(a) - startOf(b));
    const ofOtherSites = new Set(aliases.dependsOnName && aliases.isShared ? other.visits : []);
    const id = resultId(result);
    const sightings = visits.flatMap((visit) => (this.lists(visit, id) && visit.body.scope) || []);
    const doubtOf = (visit: Visit): string | null => {
      if (ofOtherSites.has(visit)) return OTHER_SITE;
      const { declared, scope } = visit.body;
      return declared ? null : whyUnproved(result, scope, sightings, this.checkLists);
    };
    const later = visits.filter(
      (visit) => startOf(visit) > result.lastSeen && !this.lists(visit, id),
    );
    const between = visits.filter(
      (visit) =>
        result.firstSeen < startOf(visit) &&
        startOf(visit) < result.lastSeen &&
        this.lists(visit, id) === false,
    );

    // A pass has only a first and a last time. If the flaw was seen in between, the next scan passed.
    const passedAt = passes
      .filter(({ lastSeen }) => lastSeen > result.lastSeen)
      .map(({ firstSeen, lastSeen }) =>
        firstSeen > result.lastSeen ? firstSeen : Math.min(lastSeen, ...later.map(startOf)),
      );
    const endedAt = earliest([
      ...passedAt,
      ...later.filter((visit) => !doubtOf(visit)).map(startOf),
    ]);

    const absences = [
      ...passes,
      ...between.filter((visit) => !doubtOf(visit)).map(({ seen }) => seen),
    ];
    const returns = visits.filter((visit) => this.lists(visit, id) ?? true).map(startOf);
    const latest = later.at(-1);
    const because = latest && endedAt === null && doubtOf(latest);
    return {
      endedAt,
      gaps: gapsIn(result, absences, returns),
      missed: because ? { at: startOf(latest), because } : undefined,
    };
  }
}

export function withOutcome<Item extends Seen>(
  item: Item,
  { endedAt, gaps = [], missed }: Outcome,
): Item {
  if (endedAt === null && gaps.length === 0 && !missed) return item;
  return {
    ...item,
    endedAt: earliest([item.endedAt, endedAt]),
    gaps: [...(item.gaps ?? []), ...gaps],
    missed,
  };
}

/** A result is stored anew whenever its output changes, so its versions are judged as one. */
export function judgeFindings(
  findings: SeenScannerFinding[],
  judge: (result: Result) => Outcome,
): SeenScannerFinding[] {
  const results = groupBy(
    findings,
    (each) => `${each.tool} ${scannedHost(each)} ${each.address} ${each.outside} ${resultId(each)}`,
  );
  return [...results.values()].flatMap((versions) => {
    const newest = versions.reduce((a, b) => (b.lastSeen > a.lastSeen ? b : a));
    const firstSeen = Math.min(...versions.map((each) => each.firstSeen));
    const outcome = judge({ ...newest, firstSeen });
    return versions.map((each) => withOutcome(each, outcome));
  });
}
