import {
  artifactChange,
  type ArtifactRecord,
  type artifactRoutes,
  type ArtifactTags,
  newArtifact,
} from '#contract/routes/casework/artifacts.ts';
import type { TagChange } from '#server/modules/lookup/judgements.ts';
import { type Batched, collect, mapBatches } from '#server/platform/batches.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { notFound } from '#server/platform/errors.ts';
import type { Call, Handlers, Parsed } from '#server/platform/module.ts';
import { addArtifacts, type NewArtifact, withKnownMarkings } from './add-artifacts.ts';
import { artifactTagsOf, pageOfArtifacts } from './artifact-pages.ts';
import {
  type Described,
  loadDescriptions,
  toArtifactRecord,
  toArtifactRow,
  toArtifactTags,
} from './artifact-records.ts';
import { type Artifact, streamArtifacts, loadArtifacts } from './artifacts.ts';
import { keyByGuid, nameOfItem, readItems } from './bulk-items.ts';
import {
  changeArtifacts,
  deletableArtifacts,
  deleteArtifacts,
  tagArtifacts,
} from './edit-artifacts.ts';
import { isMonitored, listMonitors, setMonitored } from './monitors.ts';
import { attemptEach, onlyOutcome, type Outcome, successes } from './outcomes.ts';
import { findProject, listProjects } from './projects.ts';

type AnyCall = Call<unknown>;
type Outcomes = Outcome<Artifact>[];

const CHANGED = { tags: true, monitor: true } as const;

async function describe(
  { services, caller }: AnyCall,
  artifacts: Artifact[],
): Promise<Described[]> {
  return artifacts.map(await loadDescriptions(services, caller, artifacts));
}

async function recordsOf(call: AnyCall, outcomes: Outcomes): Promise<Outcome<ArtifactRecord>[]> {
  const described = await loadDescriptions(call.services, call.caller, successes(outcomes));
  return attemptEach(outcomes, (artifact) => toArtifactRecord(described(artifact)));
}

async function recordsAfter(
  call: AnyCall,
  edit: (db: WorkspaceDb) => Promise<Outcomes>,
): Promise<Outcome<ArtifactRecord>[]> {
  return recordsOf(call, await call.services.workspace.transaction().execute(edit));
}

async function adding(
  call: AnyCall,
  items: Outcome<NewArtifact>[],
): Promise<Outcome<ArtifactRecord & { added: boolean }>[]> {
  const marked = await withKnownMarkings(call.services, call.caller, items);
  const outcomes = await call.services.workspace
    .transaction()
    .execute((db) => addArtifacts(db, call.caller, marked));
  const fresh = new Set(successes(outcomes).flatMap(({ guid, isNew }) => (isNew ? guid : [])));
  const records = await recordsOf(call, outcomes);
  return attemptEach(records, (record) => ({ ...record, added: fresh.has(record.guid) }));
}

/** The records are read first, as the answer shows each artifact with the tags that it had. */
async function deleting(call: AnyCall, guids: string[]): Promise<Outcome<ArtifactRecord>[]> {
  const { services, caller } = call;
  const outcomes = await deletableArtifacts(services.workspace, caller, guids);
  const records = await recordsOf(call, outcomes);
  await services.workspace.transaction().execute(async (db) => {
    await deleteArtifacts(db, caller, successes(await deletableArtifacts(db, caller, guids)));
  });
  return records;
}

const tagging =
  (change: TagChange) =>
  async (call: Call<Parsed<'POST /pt/v2/artifact/tag'>>): Promise<ArtifactTags> => {
    const { services, caller, input } = call;
    const artifacts = await services.workspace
      .transaction()
      .execute((db) => tagArtifacts(db, caller, input.artifact, change, input.tags));
    return toArtifactTags(await describe(call, artifacts));
  };

async function findArtifacts({
  services,
  caller,
  input,
}: Call<Parsed<'GET /pt/v2/artifact'>>): Promise<Batched<Artifact>> {
  const { workspace } = services;
  const { artifact, project, owner, query } = input;
  if (artifact !== undefined) {
    return [(await loadArtifacts(workspace, caller, [artifact]))(artifact)];
  }
  if (project !== undefined) await findProject(workspace, caller, project);
  // The spec's list of "all artifacts" is the organization's own, without others' public ones.
  const isAimed = (project ?? owner ?? query) !== undefined;
  const organization = input.organization ?? (isAimed ? undefined : caller.tenantName);
  const guids = project === undefined ? undefined : [project];
  const projects = await listProjects(workspace, caller, { guids, owner, organization });
  const creator = input.creator === 'me' ? caller.username : input.creator;
  const filter = { ...input, creator };
  return streamArtifacts(workspace, projects, filter);
}

export const artifactHandlers: Handlers<typeof artifactRoutes> = {
  async 'GET /pt/v2/artifact'(call) {
    const { artifact, project, query } = call.input;
    const artifacts = await mapBatches(await findArtifacts(call), async (batch) =>
      (await describe(call, batch)).map(toArtifactRecord),
    );
    const asksForOne = artifact !== undefined || (project !== undefined && query !== undefined);
    if (!asksForOne) return { artifacts, success: true };
    const [only] = await collect(artifacts);
    if (!only) throw notFound(`The artifact "${query}"`);
    return only;
  },

  'PUT /pt/v2/artifact': async (call) => onlyOutcome(await adding(call, [call.input])),

  async 'POST /pt/v2/artifact'(call) {
    const records = await recordsAfter(call, (db) =>
      changeArtifacts(db, call.caller, [call.input]),
    );
    return { ...onlyOutcome(records), success: CHANGED };
  },

  'DELETE /pt/v2/artifact': async (call) =>
    onlyOutcome(await deleting(call, [call.input.artifact])),

  async 'PUT /pt/v2/artifact/bulk'(call) {
    const sent = call.input.artifacts;
    const items = readItems(newArtifact, sent);
    const records = await adding(call, items);
    return keyByGuid(records, (index) => `'${nameOfItem(sent, index, 'query')}'`);
  },

  async 'POST /pt/v2/artifact/bulk'(call) {
    const sent = call.input.artifacts;
    const items = readItems(artifactChange, sent);
    const records = await recordsAfter(call, (db) => changeArtifacts(db, call.caller, items));
    const changed = attemptEach(records, (record) => ({ ...record, success: CHANGED }));
    return keyByGuid(changed, (index) => nameOfItem(sent, index, 'artifact'));
  },

  async 'DELETE /pt/v2/artifact/bulk'(call) {
    const sent = call.input.artifacts.map((item) =>
      typeof item === 'string' ? item : JSON.stringify(item),
    );
    const guids = sent.map((guid) => guid.trim().toLowerCase());
    return keyByGuid(await deleting(call, guids), (index) => `'${sent[index]}'`);
  },

  async 'GET /pt/v2/artifact/tag'(call) {
    const guids = [...new Set(call.input.artifact)];
    const artifactOf = await loadArtifacts(call.services.workspace, call.caller, guids);
    return toArtifactTags(await describe(call, guids.map(artifactOf)));
  },
  'POST /pt/v2/artifact/tag': tagging('add'),
  'PUT /pt/v2/artifact/tag': tagging('replace'),
  'DELETE /pt/v2/artifact/tag': tagging('remove'),

  'GET /pt/v2/actions/monitor': async ({ services, caller, input }) => ({
    monitor: await isMonitored(services.workspace, caller, input.query.text),
  }),

  async 'POST /pt/v2/actions/monitor'({ services, caller, input: { query, status } }) {
    await services.workspace
      .transaction()
      .execute((db) => setMonitored(db, caller, query.text, status));
    return { monitor: status };
  },

  'GET /pt/v2/account/monitors': async ({ services, caller }) => ({
    monitors: await listMonitors(services, caller),
  }),

  async 'GET /api/v1/projects/:project/artifacts'(call) {
    const { services, caller, input } = call;
    const project = await findProject(services.workspace, caller, input.project);
    const { total, artifacts } = await pageOfArtifacts(services, caller, [project], input);
    return { total, results: (await describe(call, artifacts)).map(toArtifactRow) };
  },

  async 'GET /api/v1/projects/:project/artifact-tags'({ services: { workspace }, caller, input }) {
    return {
      tags: await artifactTagsOf(workspace, await findProject(workspace, caller, input.project)),
    };
  },

  async 'GET /api/v1/artifacts'(call) {
    const { services, caller, input } = call;
    const projects = await listProjects(services.workspace, caller);
    const { total, artifacts } = await pageOfArtifacts(services, caller, projects, input);
    const results = (await describe(call, artifacts)).map((artifact) => ({
      ...toArtifactRow(artifact),
      project: artifact.project.guid,
      projectName: artifact.project.name,
    }));
    return { total, results };
  },
};
