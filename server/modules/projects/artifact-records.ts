import type {
  ArtifactRecord,
  ArtifactRow,
  ArtifactTags,
} from '#contract/routes/casework/artifacts.ts';
import { isMonitorable, isValueType } from '#contract/terms/artifacts.ts';
import { strictestTlp } from '#contract/terms/intel.ts';
import { toIsoTime } from '#contract/time.ts';
import { readValue } from '#contract/values/values.ts';
import { enrichAll, toTagMeta } from '#server/modules/lookup/enrichment.ts';
import type { ValueTag } from '#server/modules/lookup/judgements.ts';
import type { Caller } from '#server/platform/auth/caller.ts';
import { toMicroTime } from '#server/platform/http/wire.ts';
import type { Services } from '#server/platform/services.ts';
import { loadArtifactTags } from './artifact-tags.ts';
import type { Artifact } from './artifacts.ts';
import { markingsOf } from './markings.ts';
import { creditOf } from './projects.ts';

export interface Described extends Artifact, Pick<ArtifactRow, 'classification' | 'systemTags'> {
  tags: ValueTag[];
}

/** Reads what is known of these artifacts, and returns a way to describe each. Not in a transaction. */
export async function loadDescriptions(
  services: Services,
  caller: Caller,
  artifacts: readonly Artifact[],
): Promise<(artifact: Artifact) => Described> {
  const tagsOf = await loadArtifactTags(services.workspace, artifacts);
  const values = artifacts.flatMap(
    ({ type, query }) => (isValueType(type) && readValue(query)) || [],
  );
  // Projects stay usable without the sightings store; only the tags derived from it are missing.
  const enriched = await enrichAll(services, caller.tenantId, values, { evenIfStoreIsAway: true });
  const byValue = new Map(enriched.map((record) => [record.queryValue, record]));
  const queries = artifacts.map(({ query }) => query);
  const markings = await markingsOf(services, caller.tenantId, queries);
  return (artifact) => {
    const known = isValueType(artifact.type) ? byValue.get(artifact.query) : undefined;
    return {
      ...artifact,
      tlp: strictestTlp([artifact.tlp, markings.get(artifact.query)]),
      tags: tagsOf(artifact.id).map((tag) => ({
        ...tag,
        creator: creditOf(artifact.project, tag.creator),
      })),
      systemTags: known?.system_tags ?? [],
      classification: known?.classification ?? '',
    };
  };
}

const namesOf = (tags: readonly ValueTag[]): string[] => tags.map(({ tag }) => tag);

export function toArtifactRecord(artifact: Described): ArtifactRecord {
  const { guid, query, type, creator, context, project, systemTags, tags } = artifact;
  return {
    guid,
    query,
    type,
    creator,
    context,
    tlp: artifact.tlp,
    project: project.guid,
    owner: project.owner,
    organization: project.organization,
    created: toMicroTime(artifact.createdAt),
    monitor: artifact.monitoredBy !== null,
    monitorable: isMonitorable(type),
    user_tags: namesOf(tags),
    system_tags: systemTags,
    global_tags: [...systemTags, ...namesOf(tags)],
    tag_meta: toTagMeta(tags),
    links: {
      self: `/v2/artifact?artifact=${guid}`,
      tag: `/v2/artifact/tag?artifact=${guid}`,
      project: `/v2/project?project=${project.guid}`,
    },
    success: true,
  };
}

function mergeTags(artifacts: readonly Described[]): ArtifactTags {
  const tags = artifacts.flatMap((artifact) => artifact.tags);
  const userTags = [...new Set(namesOf(tags))];
  const systemTags = [...new Set(artifacts.flatMap((artifact) => artifact.systemTags))];
  return {
    tags: [...systemTags, ...userTags],
    user_tags: userTags,
    system_tags: systemTags,
    tag_meta: toTagMeta(tags),
    success: true,
  };
}

/** The tags of all the artifacts together and, if there are several, of each. */
export function toArtifactTags(artifacts: readonly Described[]): ArtifactTags {
  if (artifacts.length === 1) return mergeTags(artifacts);
  const results = Object.fromEntries(artifacts.map((each) => [each.guid, mergeTags([each])]));
  return { ...mergeTags(artifacts), results };
}

export function toArtifactRow(artifact: Described): ArtifactRow {
  return {
    ...artifact,
    tags: namesOf(artifact.tags),
    monitor: artifact.monitoredBy !== null,
    created: toIsoTime(artifact.createdAt),
  };
}
