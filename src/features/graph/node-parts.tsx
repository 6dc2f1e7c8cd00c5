import {
  AtSign,
  Bug,
  Cookie,
  Crosshair,
  FileBadge,
  Globe,
  Hash,
  IdCard,
  Link2,
  type LucideIcon,
  Network,
  Server,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { DescribedNode } from '#contract/routes/lookup/graph.ts';
import type { GraphNode, NodeType, PlacedNode } from '#contract/terms/graph.ts';
import { type Target, toTarget } from '#src/entity/value/target.ts';
import { ValueLink } from '#src/entity/value/value-link.tsx';
import { KINDS } from './node-of-target.ts';

/** A node is drawn at once, and gains its description when the server has answered. */
export type ShownNode = PlacedNode & Partial<DescribedNode>;

export const NODE_LOOKS: Record<NodeType, { label: string; icon: LucideIcon }> = {
  domain: { label: 'Domain', icon: Globe },
  ip: { label: 'IP address', icon: Server },
  cidr: { label: 'Address block', icon: Network },
  asn: { label: 'AS number', icon: Network },
  url: { label: 'URL', icon: Link2 },
  email: { label: 'E-mail address', icon: AtSign },
  hash: { label: 'Hash', icon: Hash },
  cve: { label: 'CVE', icon: Bug },
  certificate: { label: 'Certificate', icon: FileBadge },
  tracker: { label: 'Tracker', icon: Crosshair },
  cookie: { label: 'Cookie', icon: Cookie },
  whois: { label: 'Registrant detail', icon: IdCard },
};

export function targetOfNode({ type, value, field }: GraphNode): Target {
  return toTarget(value, KINDS.includes(type) ? type : undefined, field);
}

export function NodeLink({ node, full }: { node: GraphNode; full?: boolean }): ReactNode {
  const { text, kind, attribute } = targetOfNode(node);
  return <ValueLink value={text} kind={kind} attribute={attribute} full={full} />;
}
