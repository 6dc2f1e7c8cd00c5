import type { GraphNode, NodeType, Relation } from '#contract/terms/graph.ts';
import { splitName } from '#contract/values/domains.ts';
import { readValue } from '#contract/values/values.ts';
import { presentedIds, readCertificate } from '#server/modules/certificates/read.ts';
import { RESOLUTIONS } from '#server/modules/lookup/passive-dns.ts';
import { hostKey, type Key, keyText, keyType, textKey } from '#server/records/keys.ts';
import { registrationFieldKey } from '#server/records/registrations/registration-facts.ts';
import type { Selection } from '#server/store/sightings/model.ts';
import type { View } from '#server/store/sources/view.ts';

/** A relation that sightings record, from their subject to their value. */
interface Recorded {
  rows: Pick<Selection, 'kinds' | 'attributes' | 'followCnames'>;
  subjects: readonly NodeType[];
  /** The first is the type of a value that is stored as text. */
  values: readonly [NodeType, ...NodeType[]];
}

const HOSTS = ['domain', 'ip'] as const;

function pointingAtName(recordType: string): Recorded {
  const rows = { kinds: ['dns'], attributes: [recordType] } as const;
  return { rows, subjects: ['domain'], values: ['domain'] };
}

export type RecordedRelation = Exclude<Relation, 'part'>;

export const RECORDED: Record<RecordedRelation, Recorded> = {
  resolution: { rows: RESOLUTIONS, subjects: ['domain'], values: ['ip'] },
  alias: pointingAtName('CNAME'),
  nameServer: pointingAtName('NS'),
  mail: pointingAtName('MX'),
  certificate: {
    rows: { kinds: ['certificate'] },
    subjects: HOSTS,
    values: ['certificate', 'hash'],
  },
  registration: {
    rows: { kinds: ['registration'], attributes: ['email', 'name', 'organization', 'phone'] },
    subjects: ['domain', 'cidr', 'asn'],
    values: ['whois', 'email'],
  },
  tracker: { rows: { kinds: ['tracker'] }, subjects: HOSTS, values: ['tracker'] },
  cookie: { rows: { kinds: ['cookie'] }, subjects: HOSTS, values: ['cookie'] },
  pair: { rows: { kinds: ['pair'] }, subjects: HOSTS, values: HOSTS },
};

/** Every key under which sightings may name a node. A certificate has several ids. */
export async function keysOf(view: View, { type, value, field }: GraphNode): Promise<Key[]> {
  if (type === 'domain' || type === 'ip') return [hostKey(value) ?? textKey(value)];
  if (type === 'whois' || type === 'email') {
    return [registrationFieldKey(field === 'phone' ? 'phone' : 'name', value)];
  }
  if (type !== 'certificate' && type !== 'hash') return [textKey(value)];
  const certificate = await readCertificate(view, value);
  const [ids = [value]] = certificate ? await presentedIds(view, [certificate]) : [];
  return ids.map(textKey);
}

/** The node that a key stands for, where text is of the type `textType`. */
export function nodeOfKey(key: Key, textType: NodeType, field?: string): GraphNode {
  const [type, value] = [keyType(key), keyText(key)];
  if (type !== 'text') return { type, value };
  if (textType !== 'whois') return { type: textType, value };
  const read = readValue(value);
  const isValue = read && ['email', 'cidr', 'asn'].includes(read.type);
  return isValue ? { type: read.type, value: read.text } : { type: 'whois', value, field };
}

/** What a node is part of by its spelling alone: a URL's host, or a host's domain. */
export function parentOf(node: GraphNode): GraphNode | null {
  if (node.type === 'domain') {
    const { primaryDomain } = splitName(node.value);
    return primaryDomain && primaryDomain !== node.value
      ? { type: 'domain', value: primaryDomain }
      : null;
  }
  const value = node.type === 'url' || node.type === 'email' ? readValue(node.value) : null;
  const host = value && 'host' in value ? readValue(value.host) : null;
  return host && { type: host.type, value: host.text };
}
