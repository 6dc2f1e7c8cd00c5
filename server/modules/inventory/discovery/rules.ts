import type { AssetState, Confidence } from '#contract/terms/inventory.ts';

interface RuleDefinition {
  state: AssetState;
  confidence: Confidence;
  /** The reason that people read, given the name of the asset that led here. */
  explain(parent: string, detail: string): string;
}

const rule = (
  state: AssetState,
  confidence: Confidence,
  explain: RuleDefinition['explain'],
): RuleDefinition => ({ state, confidence, explain });

/** Every reason for an asset to be listed. Where several hold, the earliest is the one given. */
export const RULES = {
  seed: rule('CONFIRMED', 'ABSOLUTE', () => 'Given as a seed'),
  announced: rule('CONFIRMED', 'HIGH', (as) => `Announced by ${as}`),
  wildcard: rule(
    'CONFIRMED',
    'HIGH',
    (_, answers) => `Wildcard DNS: stands for the names beneath it that only point to ${answers}`,
  ),
  apex: rule('CONFIRMED', 'HIGH', (domain) => `The host at the top of ${domain}`),
  subdomain: rule('CONFIRMED', 'HIGH', (domain) => `A name under ${domain}`),
  'in-block': rule('CONFIRMED', 'HIGH', (block) => `An address inside ${block}`),
  scanned: rule('CONFIRMED', 'HIGH', (host) => `The scanned address of ${host}`),
  'private-address': rule('CONFIRMED', 'HIGH', (host) => `The private address of ${host}`),
  page: rule('CONFIRMED', 'HIGH', (host) => `Served by ${host}`),
  certifies: rule('CONFIRMED', 'HIGH', (host) => `Issued for ${host}`),
  'own-contact': rule('CONFIRMED', 'HIGH', (name) => `A contact in the registration of ${name}`),
  tunnel: rule(
    'CANDIDATE',
    'LOW',
    () => 'Stands for a crowd of names that look like a DNS tunnel, and that only DNS has seen',
  ),
  'registrant-email': rule(
    'CANDIDATE',
    'HIGH',
    (name, email) => `Registered with the e-mail address ${email}${likeOther(name, email)}`,
  ),
  'registrant-organization': rule(
    'CANDIDATE',
    'MEDIUM',
    (name, organization) => `Registered to ${organization}${likeOther(name, organization)}`,
  ),
  'shared-certificate': rule(
    'CANDIDATE',
    'MEDIUM',
    (_, host) => `Named on one certificate with ${host}`,
  ),
  'own-name-server': rule('CANDIDATE', 'MEDIUM', (server) => `Uses the name server ${server}`),
  'points-into-block': rule(
    'CANDIDATE',
    'MEDIUM',
    (address, host) => `${host} points to ${address}, an approved address`,
  ),
  'outside-contact': rule(
    'CANDIDATE',
    'MEDIUM',
    (name) => `A contact in the registration of ${name}, at another domain`,
  ),
  'shared-name-server': rule(
    'CANDIDATE',
    'LOW',
    (domain, server) => `Shares the name server ${server} with ${domain}`,
  ),
  resolves: rule('CANDIDATE', 'LOW', (host) => `${host} points to it, but no scan ties them`),
  'shared-address': rule(
    'ASSOCIATED_THIRDPARTY',
    'HIGH',
    (host) => `Shared hosting: it serves ${host} and other owners’ domains`,
  ),
  'behind-alias': rule(
    'ASSOCIATED_THIRDPARTY',
    'HIGH',
    (host) => `${host} reaches it through an alias for another owner’s name`,
  ),
  'hosting-certificate': rule(
    'ASSOCIATED_THIRDPARTY',
    'HIGH',
    (host) => `A hoster’s certificate: it names ${host} among other owners’ domains`,
  ),
  'relied-on': rule(
    'ASSOCIATED_THIRDPARTY',
    'HIGH',
    (host, type) => `The target of the ${type} record of ${host}`,
  ),
  added: rule('CANDIDATE', 'ABSOLUTE', () => 'Added by hand'),
  unlinked: rule('CANDIDATE', 'UNKNOWN', () => 'No longer linked to a seed'),
};

export type Rule = keyof typeof RULES;

/** A seed that is itself the shared value needs no second mention. */
function likeOther(parent: string, shared: string): string {
  return parent.toLowerCase() === shared.toLowerCase() ? '' : `, as is ${parent}`;
}
