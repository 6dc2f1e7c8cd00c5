import { setImmediate as letOthersIn } from 'node:timers/promises';
import type { DescribedNode } from '#contract/routes/lookup/graph.ts';
import type { GraphNode, NodeType } from '#contract/terms/graph.ts';
import { MOST_SHARERS } from '#contract/terms/pivots.ts';
import { REGISTRATION_FIELD_LABELS, REGISTRATION_FIELDS } from '#contract/terms/registration.ts';
import { readValue } from '#contract/values/values.ts';
import { readCertificates } from '#server/modules/certificates/read.ts';
import { findWarnings, isSharedByStrangers } from '#server/modules/intel/indicators/warnings.ts';
import { intelViewOf } from '#server/modules/intel/intel-view.ts';
import { loadVerdicts } from '#server/modules/intel/reputation/verdict.ts';
import { enrichAll } from '#server/modules/lookup/enrichment.ts';
import { markingsOf } from '#server/modules/projects/markings.ts';
import type { Caller } from '#server/platform/auth/caller.ts';
import type { Services } from '#server/platform/services.ts';
import type { View } from '#server/store/sources/view.ts';
import { keysOf, RECORDED } from './relations.ts';

/** A cookie called `session.id` is no domain, so no verdict or list speaks of it. */
const FREE_TEXT = new Set<NodeType>(['tracker', 'cookie', 'whois']);
/** What resolvers answer for the names that they block. */
const NOWHERE = new Set(['0.0.0.0', '127.0.0.1', '::', '::1']);

function fieldLabel({ field }: GraphNode): string | undefined {
  const known = REGISTRATION_FIELDS.find((each) => each === field);
  return known && `WHOIS ${REGISTRATION_FIELD_LABELS[known].toLowerCase()}`;
}

async function isWidelyShared(view: View, node: GraphNode): Promise<boolean> {
  const keys = await keysOf(view, node);
  for (const { rows, values } of Object.values(RECORDED)) {
    if (!values.includes(node.type)) continue;
    const selection = { ...rows, sources: view.sources, side: 'value', keys } as const;
    const sharers = await view.sightings.distinct(selection, 'subject', MOST_SHARERS + 1);
    if (sharers.length > MOST_SHARERS) return true;
  }
  return false;
}

/** Adds to each node its verdict, a caption, and why it is too common to follow, if it is. */
export async function describeNodes<Node extends GraphNode>(
  services: Services,
  caller: Caller,
  nodes: readonly Node[],
): Promise<(Node & DescribedNode)[]> {
  const scope = await intelViewOf(services, caller);
  const view = { sightings: services.sightings, sources: scope.sourceIds };
  const values = nodes.flatMap(({ type, value }) =>
    FREE_TEXT.has(type) ? [] : (readValue(value) ?? []),
  );
  const enriched = await enrichAll(services, caller.tenantId, values);
  const records = new Map(enriched.map((record) => [record.queryValue, record]));
  const verdictOf = await loadVerdicts(scope, values);
  const warnings = await findWarnings(scope, [...records.keys()]);
  const hashes = nodes.filter(({ type }) => type === 'certificate' || type === 'hash');
  const certificates = await readCertificates(
    view,
    hashes.map(({ value }) => value),
  );

  async function whyCommon(node: GraphNode): Promise<string | null> {
    const list = warnings.get(node.value)?.find(isSharedByStrangers);
    if (list) return `On the warning list “${list.name}”`;
    if (records.get(node.value)?.sinkhole) return 'A sinkhole';
    if (NOWHERE.has(node.value)) return 'The answer given for blocked names';
    return (await isWidelyShared(view, node)) ? `Shared by more than ${MOST_SHARERS}` : null;
  }

  const texts = nodes.map(({ value }) => value);
  const markings = await markingsOf(services, caller.tenantId, texts);
  const described = [];
  for (const node of nodes) {
    const record = FREE_TEXT.has(node.type) ? undefined : records.get(node.value);
    const network = node.type === 'ip' ? record?.autonomousSystemName : null;
    described.push({
      ...node,
      verdict: record ? verdictOf(node.value).verdict : '',
      classification: record?.classification ?? '',
      caption:
        network ??
        fieldLabel(node) ??
        certificates.get(node.value)?.subject.CommonName?.[0] ??
        null,
      tlp: markings.get(node.value) ?? null,
      common: await whyCommon(node),
    });
    await letOthersIn();
  }
  return described;
}
