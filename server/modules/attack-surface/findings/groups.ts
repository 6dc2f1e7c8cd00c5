import { DAY_MS } from '#contract/time.ts';
import { groupBy, type Some } from '#server/lib/group-by.ts';
import type { StoredComponent } from '#server/modules/attack-surface/evaluation/assess.ts';
import type {
  FindingFacts,
  FindingPlace,
  FindingState,
  GroupRow,
  SurfaceAsset,
} from '#server/modules/attack-surface/tables.ts';
import { bit } from '#server/platform/db/sql.ts';

type Member = FindingFacts & FindingState & FindingPlace;
/** `owner` is the one that a rule gives the asset. */
type OwnedAsset = SurfaceAsset & { owner: string | null };

export function dueAt({ raisedAt, daysToFix }: Pick<Member, 'raisedAt' | 'daysToFix'>): number {
  return raisedAt + daysToFix * DAY_MS;
}

function toGroup(
  asset: OwnedAsset,
  kind: GroupRow['kind'],
  key: string,
  members: Some<Member>,
): GroupRow {
  const [worst] = members;
  const scores = members.flatMap(({ score }) => score ?? []);
  return {
    assetId: asset.id,
    kind,
    key,
    tenantId: asset.tenantId,
    vendorId: asset.vendorId,
    assetName: asset.name,
    priority: worst.priority,
    urgency: worst.urgency,
    rank: Math.max(...members.map(({ rank }) => rank)),
    score: scores.length > 0 ? Math.max(...scores) : null,
    exploited: bit(members.some(({ exploited }) => exploited)),
    certainty: members.some(({ certainty }) => certainty === 'confirmed')
      ? 'confirmed'
      : 'potential',
    firstSeen: Math.min(...members.map(({ firstSeen }) => firstSeen)),
    lastSeen: Math.max(...members.map(({ lastSeen }) => lastSeen)),
    findings: members.length,
    dueAt: Math.min(...members.map(dueAt)),
    owner: members.find(({ owner }) => owner !== asset.owner)?.owner ?? asset.owner,
    category: null,
    fix: worst.fix,
  };
}

/** Rolls one asset's open findings up, so that no page has to count findings. */
export function groupsOf(asset: OwnedAsset, findings: readonly Member[]): GroupRow[] {
  const open = findings
    .filter(({ status }) => status === 'open')
    .sort((a, b) => b.urgency - a.urgency);
  const by = (kind: 'insight' | 'fix'): GroupRow[] =>
    [...groupBy(open, (finding) => String(finding[kind]))].map(([key, members]) =>
      toGroup(asset, kind, key, members),
    );

  const uses = open.flatMap((finding) =>
    (JSON.parse(finding.components) as StoredComponent[]).map((component) => ({
      component,
      finding,
    })),
  );
  const components = [...groupBy(uses, ({ component }) => component[0])].map(([name, group]) => {
    const members = group.map(({ finding }) => finding) as Some<Member>;
    return Object.assign(toGroup(asset, 'component', name, members), {
      category: group[0].component[1],
    });
  });
  return [...by('insight'), ...by('fix'), ...components];
}
