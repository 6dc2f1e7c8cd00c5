import { pages, withQuery } from '#contract/pages.ts';
import type { SightingWay } from '#contract/terms/intel.ts';
import { readValue } from '#contract/values/values.ts';
import { groupBy } from '#server/lib/group-by.ts';
import type { RaisedMatch } from '#server/modules/intel/matches/raises.ts';
import { ONE_MACHINE } from './match-details.ts';
import { capped, type NewAlert } from './raise.ts';

const VERBS: Record<SightingWay, string> = {
  file: 'exchanged a file with',
  query: 'looked up',
  answer: 'resolved a name to',
  tls: 'connected to',
  http: 'connected to',
  out: 'connected to',
  in: 'had a connection from',
  served: 'had a connection from',
};

/** What machines did with a URL or a hash. Null for a host. */
function verbOfValue(indicator: string, ways: SightingWay[]): string | null {
  const type = readValue(indicator)?.type;
  if (type === 'url') return ways.every((way) => way === 'served') ? 'was asked for' : 'requested';
  if (type !== 'hash') return null;
  return ways.includes('tls') || ways.includes('served')
    ? 'had a TLS connection with the fingerprint'
    : 'transferred the file';
}

/** "3 machines looked up c2.example.net". It names no machine, since it outlives their contacts. */
function titleOf({ assessment: { indicator, how, seenIn }, machineCount, reported }: RaisedMatch) {
  if (reported.machines === 0) {
    return `${indicator} was seen in your ${seenIn.includes('tls') ? 'TLS' : 'DNS'} traffic`;
  }
  const more = reported.machines < machineCount ? ' more' : '';
  const who =
    reported.machines === 1
      ? ONE_MACHINE
      : `${reported.machines.toLocaleString('en')}${more} machines`;
  const verb = verbOfValue(indicator, reported.ways);
  if (verb) return `${who} ${verb} ${indicator}`;
  const did = [...new Set(reported.ways.map((way) => VERBS[way]))].sort().join(' or ');

  const [peer, ...others] = reported.peers;
  if (peer === indicator && others.length === 0) return `${who} ${did} ${indicator}`;
  const [several, within] = how.includes('block') ? ['addresses', 'in'] : ['names', 'under'];
  const what = others.length > 0 ? several : `${peer},`;
  return `${who} ${did} ${what} ${within} ${indicator}`;
}

export function matchAlert(match: RaisedMatch): NewAlert {
  const { indicator, articles, lastSeen } = match.assessment;
  return {
    tenantId: match.tenantId,
    kind: 'match',
    matchId: match.id,
    matchRaise: match.raised,
    change: 'intelligence_match',
    subject: indicator,
    title: titleOf(match),
    content: 'hosts',
    before: [],
    after: [],
    sources: articles.slice(0, 3).map(({ title }) => title),
    link: pages.match(match.id),
    seenAt: lastSeen,
  };
}

export function matchAlerts(matches: RaisedMatch[]): NewAlert[] {
  return [...groupBy(matches, ({ tenantId }) => tenantId).values()].flatMap((ofTenant) =>
    capped(ofTenant.map(matchAlert), (more) => ({
      title: `${more} indicators were seen`,
      subject: '',
      link: withQuery(pages.matches(), { tab: 'all' }),
    })),
  );
}
