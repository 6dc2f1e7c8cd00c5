import { earliest } from '#contract/time.ts';
import { groupBy } from '#server/lib/group-by.ts';
import type { Seen, SeenScannerFinding } from '#server/modules/attack-surface/insights/evidence.ts';
import type { Key } from '#server/records/keys.ts';
import type { Target } from '#server/records/scanner-finding.ts';
import {
  type CheckAt,
  type PassedCheck,
  passKey,
  resultId,
  scannedHost,
  type ScannerVisit,
  visitKey,
} from '#server/records/scanner-visits.ts';
import { type CheckList, readCheckLists } from './check-lists.ts';
import { gapsIn } from './gaps.ts';
import type { ByKey, Observations, SeenDocument } from './observations.ts';
import { whyUnproved } from './scan-scope.ts';

// What a tool's later scans of a host say of one of its results: fixed, or only absent.

/** A scanner's finding or, with an empty `check`, an open port. */
export type Result = Seen & Target & CheckAt & { tool: string; needsLogin?: boolean };
type Visit = SeenDocument<ScannerVisit>;
type Outcome = Pick<Seen, 'endedAt' | 'gaps' | 'missed'>;

const startOf = ({ seen }: Visit): number => seen.firstSeen;

export class Rescans {
  private readonly results = new Map<Visit, Set<string>>();

  private constructor(
    readonly visitsOf: ByKey<Visit>,
    private readonly passesOf: ByKey<SeenDocument<PassedCheck>>,
    private readonly checkLists: Map<string, CheckList>,
  ) {}

  /** `hosts` are the keys of every name and address that the results may be about. */
  static async read(
    observations: Observations,
    hosts: Key[],
    findings: Parameters<typeof passKey>[0][],
  ): Promise<Rescans> {
    const visitsOf = await observations.documents<ScannerVisit>('scanner-visit', hosts);
    const lists = hosts.flatMap(visitsOf).flatMap(({ body }) => body.scope?.checkList ?? []);
    return new Rescans(
      visitsOf,
      await observations.documents('passed-check', [...new Set(findings.map(passKey))]),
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

  /** The same tool's scans of the same server, from the same side of the firewall, oldest first. */
  private visits(result: Result, isServer: (address: string | null) => boolean): Visit[] {
    const key = visitKey(result);
    return (key ? this.visitsOf(key) : [])
      .filter(
        ({ seen, body }) =>
          body.tool === result.tool && seen.outside === result.outside && isServer(body.address),
      )
      .sort((a, b) => startOf(a) - startOf(b));
  }

  /** `addresses` are the asset's present ones. Any server stands for one that a name has left. */
  judge(result: Result, addresses: string[]): Outcome {
    const isServer = (address: string | null): boolean =>
      address === null || address === result.address || !addresses.includes(result.address ?? '');
    const visits = this.visits(result, isServer);
    const passes = (result.check ? this.passesOf(passKey(result)) : [])
      .filter(({ seen, body }) => seen.outside === result.outside && isServer(body.address))
      .filter(({ body }) => (body.port ?? result.port) === result.port)
      .map(({ seen }) => seen);
    if (visits.length === 0 && passes.length === 0) return { endedAt: null };

    const id = resultId(result);
    const sightings = visits.flatMap((visit) => (this.lists(visit, id) && visit.body.scope) || []);
    const doubtOf = ({ body }: Visit): string | null =>
      body.declared ? null : whyUnproved(result, body.scope, sightings, this.checkLists);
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
