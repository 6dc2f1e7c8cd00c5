import { DAY_MS } from '#contract/time.ts';
import { addressScope } from '#contract/values/addresses.ts';
import type { Evidence, SeenDnsRecord } from './evidence.ts';
import { checkEach, type Hit, type Insight } from './insight.ts';

/** Services at which anyone can register a name that its last user gave up. */
const CLAIMABLE = [
  'azurewebsites.net',
  'cloudapp.net',
  'cloudapp.azure.com',
  'trafficmanager.net',
  'azureedge.net',
  'blob.core.windows.net',
  'elasticbeanstalk.com',
  'herokuapp.com',
  'herokudns.com',
  'github.io',
  'bitbucket.io',
  'ghost.io',
  'surge.sh',
  'pantheonsite.io',
];
const S3_BUCKET = /\.s3[\w.-]*\.amazonaws\.com$/;

function isClaimable(name: string): boolean {
  return S3_BUCKET.test(name) || CLAIMABLE.some((service) => name.endsWith(`.${service}`));
}

const isAddress = ({ type }: SeenDnsRecord): boolean => type === 'A' || type === 'AAAA';

function dangling(alias: SeenDnsRecord, { dns }: Evidence): Hit | null {
  const answers = dns.filter(
    (record) =>
      (record.name === alias.name && isAddress(record)) ||
      (record.name === alias.value && (isAddress(record) || record.type === 'CNAME')),
  );
  if (answers.some(({ lastSeen }) => lastSeen > alias.lastSeen - DAY_MS)) return null;
  // A file of CNAMEs alone shows no addresses either, so there has to be more to go on.
  if (answers.length === 0 && !isClaimable(alias.value)) return null;
  return {
    subject: `cname:${alias.value}`,
    title: `CNAME to ${alias.value}, which has no address`,
    fix: 'Remove the dangling CNAME',
    certainty: 'potential',
    seen: alias,
    since: Math.max(0, ...answers.map(({ lastSeen }) => lastSeen)),
    detail: `${alias.name} CNAME ${alias.value}`,
    note: 'The CNAME was seen with no address behind it. Resolve the name to be sure.',
  };
}

/** A scan that reached a private address was run from inside, whatever its source says. */
function publicAnswers({ dns, name, services, scannerFindings }: Evidence): Evidence['dns'] {
  const inside = [...services, ...scannerFindings]
    .filter(({ address }) => address !== null && addressScope(address) !== 'public')
    .map(({ source }) => source);
  return dns
    .filter((record) => record.name === name && record.outside && isAddress(record))
    .filter(({ source }) => !inside.includes(source));
}

export const dnsInsights: Insight[] = [
  {
    id: 601,
    name: 'Dangling CNAMEs',
    priority: 'high',
    description:
      'The name is an alias for one that no longer resolves, or for one at a hosting ' +
      'service where no address has been seen. Whoever registers that target **takes over ' +
      'the name**, and can get certificates for it.',
    remediation: 'Delete the CNAME record, or claim its target again.',
    needs: 'CNAME records, from dnsx or a sensor',
    check(evidence) {
      const own = evidence.dns.filter(({ name }) => name === evidence.name);
      const aliases = own.filter(({ type }) => type === 'CNAME');
      return checkEach(aliases, (alias) => dangling(alias, evidence));
    },
  },
  {
    id: 602,
    name: 'Private addresses in public DNS',
    priority: 'low',
    description:
      'A name that anyone can resolve points at a private or loopback address. That **maps ' +
      'the internal network** for outsiders, and on another network it leads to a ' +
      'stranger’s machine.',
    remediation: 'Move the record to an internal zone that public resolvers cannot query.',
    needs: 'DNS answers seen from outside your network',
    check: (evidence) =>
      checkEach(
        publicAnswers(evidence),
        (record) =>
          ['private', 'loopback'].includes(addressScope(record.value)) && {
            subject: `address:${record.value}`,
            title: `Public DNS gives the private address ${record.value}`,
            fix: 'Remove the private address from public DNS',
            certainty: 'confirmed',
            seen: record,
            detail: `${record.name} ${record.type} ${record.value}`,
          },
      ),
  },
];
