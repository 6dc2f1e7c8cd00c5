import { type ArtifactType, isValueType } from '#contract/terms/artifacts.ts';
import { INDICATOR_TYPES, strictestTlp } from '#contract/terms/intel.ts';
import { readValue } from '#contract/values/values.ts';
import type { ListedValue, ValueList } from '#server/exports/value-list.ts';
import { intelViewOf } from '#server/modules/intel/intel-view.ts';
import { loadVerdicts } from '#server/modules/intel/reputation/verdict.ts';
import { withDefences } from '#server/modules/intel/standing/exported.ts';
import type { Caller } from '#server/platform/auth/caller.ts';
import { mapBatches } from '#server/platform/batches.ts';
import type { Services } from '#server/platform/services.ts';
import { loadArtifactTags } from './artifact-tags.ts';
import { type Artifact, streamArtifacts } from './artifacts.ts';
import { isBystander } from './from-match.ts';
import { markingsOf } from './markings.ts';
import { loadSummaries } from './project-records.ts';
import type { Project } from './projects.ts';

const LISTED_AS: Partial<Record<ArtifactType, ListedValue['type']>> = {
  wildcard: 'domain',
  cidr: 'ip',
  cve: 'cve',
  certificate_serialnumber: 'certificate_serial',
};

function listedType(type: ArtifactType): ListedValue['type'] {
  return LISTED_AS[type] ?? INDICATOR_TYPES.find((each) => each === type) ?? 'other';
}

async function toListedValues(
  services: Services,
  caller: Caller,
  artifacts: Artifact[],
): Promise<ListedValue[]> {
  const tagsOf = await loadArtifactTags(services.workspace, artifacts);
  const values = artifacts.flatMap(
    ({ type, query }) => (isValueType(type) && readValue(query)) || [],
  );
  const verdictOf = await loadVerdicts(await intelViewOf(services, caller), values);
  const queries = artifacts.map(({ query }) => query);
  const markings = await markingsOf(services, caller.tenantId, queries);
  const listed: ListedValue[] = artifacts.map(
    ({ id, query, type, context, creator, createdAt, tlp }) => ({
      text: query,
      type: listedType(type),
      exactType: type,
      tags: tagsOf(id).map(({ tag }) => tag),
      note: context,
      tlp: strictestTlp([tlp, markings.get(query)]),
      classification: verdictOf(query).classification,
      verdict: verdictOf(query).verdict,
      creator,
      createdAt,
    }),
  );
  return listed.map((value) => (isBystander(value) ? { ...value, role: 'context' } : value));
}

/** The project as the export writers take it, with the caller's own verdicts. */
export async function toValueList(
  services: Services,
  caller: Caller,
  project: Project,
): Promise<ValueList> {
  const db = services.workspace;
  const artifacts = await streamArtifacts(db, [project]);
  const values = await mapBatches(artifacts, (batch) => toListedValues(services, caller, batch));
  const head = {
    id: project.guid,
    title: project.name,
    description: project.description,
    author: project.organization,
    createdAt: project.createdAt,
    // Verdicts change without the project, so each export is a new version.
    modifiedAt: Date.now(),
    tags: (await loadSummaries(db, caller, [project]))(project).tags,
  };
  return withDefences(await intelViewOf(services, caller), head, values);
}
