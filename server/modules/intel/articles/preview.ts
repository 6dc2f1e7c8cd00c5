import { sql, type SqlBool } from 'kysely';
import type { IntelligencePreview, PreviewedValue } from '#contract/routes/data/preview.ts';
import { toIsoTime } from '#contract/time.ts';
import type { Previewer } from '#server/modules/data/preview.ts';
import { readStatements, type Statement } from '#server/modules/intel/indicators/statements.ts';
import { type IntelView, intelViewOf, visibleValues } from '#server/modules/intel/intel-view.ts';
import { type History, searchHistory } from '#server/modules/intel/matches/history.ts';
import { EVENT_TYPES } from '#server/modules/intel/matches/match-keys.ts';
import { describeSensors } from '#server/modules/intel/matches/sensors.ts';
import { loadStandings } from '#server/modules/intel/standing/standing.ts';
import type { Services } from '#server/platform/services.ts';
import type { IndicatorRecord } from '#server/records/intel.ts';
import { type Source, VisibleSources } from '#server/store/sources/sources.ts';
import { isKnownAs } from './articles.ts';
import { countMachines, summarise } from './preview-summary.ts';

const VALUES_A_STEP = 5000;
const MOST_LISTED = 1000;

/** The statements that the file has made or repeated, as they would be stored. */
async function* statementsOfFile(intel: IntelView, guids: Set<string>): AsyncIterable<Statement[]> {
  const articles = new Set<number>();
  for (const guid of guids) {
    const known = intel.db.selectFrom('articles').select('id').where(isKnownAs(guid));
    for (const { id } of await known.execute()) articles.add(id);
  }

  for (const article of articles) {
    const ofFile = visibleValues(intel)
      .where('indicators.article', '=', article)
      .where(sql<SqlBool>`+indicators.value in (select value from previewed)`)
      .orderBy('indicators.id')
      .limit(VALUES_A_STEP);
    for (let after: number | undefined = 0; after !== undefined;) {
      const page = await readStatements(intel, ofFile.where('indicators.id', '>', after));
      yield page;
      after = page[VALUES_A_STEP - 1]?.id;
    }
  }
}

function toValue(statement: Statement, discount: string | null, history?: History): PreviewedValue {
  const { type, value, role, reason, heading, note, article } = statement;
  const seen = history && {
    machines: history.machines.length,
    lastSeen: toIsoTime(history.lastSeen),
    daily: history.daily,
  };
  const { guid, title } = article;
  return {
    type,
    value,
    role,
    reason,
    heading,
    note,
    discount,
    article: { guid, title },
    seen: seen ?? null,
  };
}

async function describe(intel: IntelView, guids: Set<string>): Promise<IntelligencePreview> {
  const counts = { accused: 0, discounted: 0, context: 0, unchecked: 0 };
  const histories = new Map<string, History>();
  const lists: Record<'seen' | 'context' | 'discounted' | 'accused', PreviewedValue[]> = {
    seen: [],
    context: [],
    discounted: [],
    accused: [],
  };

  for await (const statements of statementsOfFile(intel, guids)) {
    const standingOf = await loadStandings(intel, statements);
    const indicators = statements.filter(({ role }) => role === 'indicator');
    const checkable = indicators.filter(
      (each) => each.checkable || EVENT_TYPES.some((type) => type === each.type),
    );
    const found = await searchHistory(intel, checkable);
    counts.unchecked += indicators.length - checkable.length;

    for (const statement of statements) {
      const { role, value } = statement;
      const standing = standingOf(statement);
      const asIndicator = standing.counts ? 'accused' : 'discounted';
      const kind = role === 'context' ? role : asIndicator;
      const history = found.get(statement);
      counts[kind]++;
      if (history) histories.set(value, history);

      const list = lists[history ? 'seen' : kind];
      const discount = kind === 'discounted' ? (standing.discount?.why ?? null) : null;
      if (list.length < MOST_LISTED) list.push(toValue(statement, discount, history));
    }
  }

  const sensors = (await describeSensors(intel)).map(({ name }) => name);
  const seen = [...histories.values()];
  // A wrong accusation does the harm, so the accused come early, but leave room for the others.
  const spared = [...lists.discounted, ...lists.context];
  const room = Math.max(MOST_LISTED / 2, MOST_LISTED - lists.seen.length - spared.length);
  const values = [...lists.seen, ...lists.accused.slice(0, room), ...spared].slice(0, MOST_LISTED);
  return {
    ...counts,
    sensors,
    seen: seen.length,
    machines: countMachines(seen),
    summary: summarise(seen, { sensors, ...counts }),
    values,
    partial: values.length < counts.accused + counts.discounted + counts.context,
  };
}

export async function previewer(services: Services, tenantId: number): Promise<Previewer> {
  const db = services.reference;
  const guids = new Set<string>();
  const created = new Set<Source>();
  await sql`create temp table previewed (value text primary key) without rowid`.execute(db);

  return {
    async take(source, references) {
      const records = (references.get('indicator') ?? []) as IndicatorRecord[];
      if (source.id < 0) created.add(source);
      for (const { article } of records) guids.add(article.guid);
      const values = JSON.stringify(records.map(({ value }) => value));
      await sql`insert or ignore into previewed select value from json_each(${values})`.execute(db);
    },

    async describe() {
      if (guids.size === 0) return null;
      const intel = await intelViewOf(services, { tenantId });
      const sources = new VisibleSources([...intel.sources.all, ...created]);
      return describe({ ...intel, sources, sourceIds: sources.ids }, guids);
    },
  };
}
