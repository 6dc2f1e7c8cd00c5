import { pages } from '#contract/pages.ts';
import { campaign, company, daysAgo, suppliers } from '#server/demo/story.ts';
import type { DemoPart } from '#server/modules/demo/demo-part.ts';
import type { Caller } from '#server/platform/auth/caller.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import type { Parsed } from '#server/platform/module.ts';
import { addArtifacts, type NewArtifact } from './add-artifacts.ts';
import { changeProject, createProject } from './edit-projects.ts';
import { addNote } from './notes.ts';

type DemoArtifact = Partial<NewArtifact> & { query: string };

interface DemoProject extends Parsed<'PUT /pt/v2/project'> {
  /** In days. */
  age: number;
  artifacts: DemoArtifact[];
  notes: string[];
  archived?: true;
}

const LURE = 'larkspur-login.example';
const NEWEST_SERVER = campaign.servers.at(-1)?.address ?? '';

function foundOn(value: string): Partial<NewArtifact> {
  return { context: `Lookup of ${value}`, origin: pages.lookup(value) };
}

const PROJECTS: DemoProject[] = [
  {
    name: 'Invoice lure',
    description: 'Closed: the domain was sinkholed, and nobody entered a password.',
    visibility: 'private',
    featured: false,
    tags: ['phishing'],
    age: 148,
    archived: true,
    artifacts: [
      { query: 'larkspur-invoices.test', tags: ['phishing'], context: 'Reported by finance' },
      { query: campaign.sinkhole, tags: ['reviewed'], ...foundOn('larkspur-invoices.test') },
    ],
    notes: [],
  },
  {
    name: 'Brand watch',
    description: `Names that imitate ${company.name}, and changes to the hosts that we depend on.`,
    visibility: 'private',
    featured: false,
    tags: ['look-alike'],
    age: 95,
    artifacts: [
      { query: 'larkspur', monitor: true, tags: ['look-alike'] },
      { query: company.domain, monitor: true, tags: ['production'] },
      ...suppliers.map(({ domain }) => ({ query: domain, monitor: true, tags: ['supplier'] })),
    ],
    notes: [],
  },
  {
    name: `${campaign.name} phishing`,
    description:
      `Copies of our sign-in page, run by **${campaign.actor}**. The servers have moved twice, ` +
      'but one certificate, one registrant and one tracker tie them together.',
    visibility: 'private',
    featured: true,
    tags: ['phishing', 'incident'],
    age: 24,
    artifacts: [
      { query: LURE, monitor: true, tags: ['phishing'], context: 'Reported by the help desk' },
      ...campaign.servers.map(({ address, to }) => ({
        query: address,
        monitor: to === 0,
        tags: ['hosting'],
        ...foundOn(LURE),
      })),
      { query: `sso.${LURE}`, tags: ['phishing'], ...foundOn(LURE) },
      { query: campaign.registrant.email, tags: ['registrant'], ...foundOn(LURE) },
      { query: campaign.tracker, type: 'tracker', ...foundOn(LURE) },
      {
        query: 'tally-payroll-secure.example',
        tags: ['phishing'],
        ...foundOn(campaign.registrant.email),
      },
      { query: 'xn--lrkspur-5wa.example', tags: ['look-alike'], ...foundOn(NEWEST_SERVER) },
      { query: campaign.infected.name, monitor: true, tags: ['c2'], context: 'Office DNS logs' },
      { query: campaign.commandServer, tags: ['c2'], ...foundOn(campaign.infected.name) },
    ],
    notes: [
      `\`${campaign.infected.machine}\` has called the command server since it opened the look-alike.`,
      `Still to do:\n\n- Reset the passwords of everyone who opened a lure\n- See what else points to \`${NEWEST_SERVER}\``,
    ],
  },
];

async function backdate(db: WorkspaceDb, projectId: number, at: number): Promise<void> {
  const project = db.updateTable('projects').where('id', '=', projectId);
  await project.set({ demo: 1, createdAt: at, updatedAt: at }).execute();
  for (const table of ['artifacts', 'artifactTags', 'projectNotes'] as const) {
    await db.updateTable(table).set({ createdAt: at }).where('projectId', '=', projectId).execute();
  }
  await db.updateTable('projectActivity').set({ at }).where('projectId', '=', projectId).execute();
}

async function seedProject(
  db: WorkspaceDb,
  caller: Caller,
  demo: DemoProject,
  today: number,
): Promise<void> {
  const { age, artifacts, notes, archived, ...fields } = demo;
  const project = await createProject(db, caller, fields);
  const blank = { project: project.guid, tags: [], monitor: false, context: '', origin: '' };
  await addArtifacts(
    db,
    caller,
    artifacts.map((artifact) => ({ ...blank, ...artifact })),
  );
  for (const text of notes) await addNote(db, caller, project, text);
  if (archived) await changeProject(db, caller, { project: project.guid, active: false });
  await backdate(db, project.id, daysAgo(today, age, 9.5));
}

export const projectsDemo: DemoPart = {
  seed: ({ workspace }, caller, today) =>
    workspace.transaction().execute(async (db) => {
      for (const project of PROJECTS) await seedProject(db, caller, project, today);
    }),
  async remove({ workspace }, tenantId) {
    await workspace
      .deleteFrom('projects')
      .where((where) => where.and({ tenantId, demo: 1 }))
      .execute();
  },
};
