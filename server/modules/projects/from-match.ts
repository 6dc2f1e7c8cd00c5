// Makes a project of a match: its values as artifacts, and its summary and timeline as notes.
import { pages } from '#contract/pages.ts';
import type { MatchStory } from '#contract/routes/intel/matches.ts';
import { strictestTlp, type Tlp, tlpLabel } from '#contract/terms/intel.ts';
import { defang } from '#contract/values/defang.ts';
import type { ListedValue } from '#server/exports/value-list.ts';
import { intelViewOf } from '#server/modules/intel/intel-view.ts';
import { timelineOf } from '#server/modules/intel/matches/story/story-text.ts';
import { readStory } from '#server/modules/intel/matches/story/story.ts';
import type { Caller } from '#server/platform/auth/caller.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import type { Services } from '#server/platform/services.ts';
import { addArtifacts, type NewArtifact, withKnownMarkings } from './add-artifacts.ts';
import { listArtifacts } from './artifacts.ts';
import { createProject } from './edit-projects.ts';
import { addNote } from './notes.ts';
import { attemptEach } from './outcomes.ts';
import { listProjects } from './projects.ts';

const OWN_MACHINE_TAG = 'our-machine';
const SEEN_WITH = 'Seen with the match';
const MATCHED = 'Matched in our logs';
const LONGEST_NAME = 120;
/** Leaves room under a note's limit, so that the note can still be edited. */
const LONGEST_TEXT = 80_000;

type Finding = Pick<NewArtifact, 'query' | 'context' | 'type' | 'tlp'> & { tag: string };

/** What is about our own machines stays in the organization, even if the project goes public. */
const ownMarking = ({ tlp }: MatchStory): Tlp => strictestTlp([tlp, 'amber']) ?? 'amber';

function findingsOf(story: MatchStory): Finding[] {
  const { indicator, seenAs, seenIn, sharedHosts, machines } = story;
  const tlp = ownMarking(story);
  const hits = story.story.flatMap(({ events }) => events.filter(({ isMatch }) => isMatch));
  const isCertificate = hits.some(({ certificate }) => certificate === indicator);
  const algorithm = { 40: 'sha1', 64: 'sha256' }[
    /^[\da-f]+$/.test(indicator) ? indicator.length : 0
  ];
  const isFile = seenIn.includes('file') && !isCertificate;
  const related = hits
    .flatMap((event) => [event.name, event.url, event.sha256])
    .filter((value) => value !== null);

  return [
    {
      query: indicator,
      type: algorithm && `${isFile ? 'hash' : 'certificate'}_${algorithm}`,
      tag: 'indicator',
      context: MATCHED,
    },
    ...[...new Set([...seenAs, ...related])]
      .filter((query) => query !== indicator)
      .map((query) => ({ query, tlp, tag: 'related', context: SEEN_WITH })),
    ...sharedHosts.map(({ host, machines: sharers }) => ({
      query: host,
      tlp,
      tag: 'shared-host',
      context: `A rare host that ${sharers.length} of the match’s machines share`,
    })),
    ...machines.map((query) => {
      const name = story.story.find(({ address }) => address === query)?.name;
      return {
        query,
        tlp,
        tag: OWN_MACHINE_TAG,
        context: name?.slice(0, 200) ?? 'One of our machines',
      };
    }),
  ];
}

/**
 * Whether an export must give this artifact as context, so that nobody blocks it: one of our own
 * machines, or a value that only came with the match, such as the site that hosts a bad URL.
 */
export function isBystander({ tags, note, verdict }: ListedValue): boolean {
  const isAccused = verdict === 'malicious' || verdict === 'suspicious';
  return tags.includes(OWN_MACHINE_TAG) || (note === SEEN_WITH && !isAccused);
}

/** An indented block keeps collected text from being read as Markdown. */
function noteOf(title: string, text: string, tlp: Tlp): string {
  const cut = text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}\n(cut short)` : text;
  return `**${title}** · ${tlpLabel(tlp)}\n\n${cut.replace(/^/gm, '    ')}`;
}

async function madeBefore(db: WorkspaceDb, caller: Caller, story: MatchStory) {
  const projects = await listProjects(db, caller, {});
  const own = projects.filter(({ tenantId }) => tenantId === caller.tenantId);
  const held = await listArtifacts(db, own, { query: story.indicator });
  const isSeed = ({ origin, context }: (typeof held)[number]): boolean =>
    origin === pages.match(story.id) && context === MATCHED;
  return held.find(isSeed)?.project;
}

export async function projectFromMatch(
  services: Services,
  caller: Caller,
  id: number,
): Promise<{ guid: string; created: boolean }> {
  const story = await readStory(await intelViewOf(services, caller), id);
  const origin = pages.match(id);
  const drafts = findingsOf(story).map(({ tag, ...finding }) => ({
    ...finding,
    project: '',
    tags: [tag],
    monitor: false,
    origin,
  }));
  const marked = await withKnownMarkings(services, caller, drafts);

  return services.workspace.transaction().execute(async (db) => {
    const earlier = await madeBefore(db, caller, story);
    if (earlier) return { guid: earlier.guid, created: false };

    const project = await createProject(db, caller, {
      name: `Match: ${defang(story.indicator)}`.slice(0, LONGEST_NAME),
      description: `Made from [a match](${origin}). Its summary and timeline are in the notes.`,
      visibility: 'private',
      featured: false,
      tags: ['match'],
    });
    const { guid } = project;
    await addArtifacts(
      db,
      caller,
      attemptEach(marked, (each) => ({ ...each, project: guid })),
    );

    const [timeline, tlp] = [timelineOf(story), ownMarking(story)];
    if (timeline) await addNote(db, caller, project, noteOf('Timeline (UTC)', timeline, tlp));
    await addNote(db, caller, project, noteOf('Summary', story.summary, tlp));
    return { guid, created: true };
  });
}
