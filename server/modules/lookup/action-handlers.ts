import { anyValue } from '#contract/fields.ts';
import type { actionRoutes } from '#contract/routes/lookup/actions.ts';
import { readValue } from '#contract/values/values.ts';
import { parseInput } from '#server/platform/http/read-input.ts';
import type { Call, Handlers, Parsed } from '#server/platform/module.ts';
import { enrich, enrichAll } from './enrichment.ts';
import {
  changeTags,
  type Flag,
  loadJudgements,
  setVerdict,
  type TagChange,
  valuesTagged,
  verdictFields,
} from './judgements.ts';

type Read = Call<Parsed<'GET /pt/v2/actions/tags'>>;

async function verdictOf({
  services,
  caller,
  input,
}: Read): Promise<ReturnType<typeof verdictFields>> {
  const { text } = input.query;
  return verdictFields((await loadJudgements(services, caller.tenantId, [text]))(text));
}

const tagging = (change: TagChange) => async (call: Call<Parsed<'POST /pt/v2/actions/tags'>>) => {
  const { services, caller, input } = call;
  await changeTags(services, caller, [input.query.text], change, input.tags);
  return verdictOf(call);
};

/** The Python client's `add_tags` sends PUT and its `set_tags` POST, on this route alone. */
const taggingBy =
  (meanings: { usual: TagChange; python: TagChange }) =>
  (call: Call<Parsed<'POST /pt/v2/actions/tags'>>) =>
    tagging(call.exchange.fromPythonClient ? meanings.python : meanings.usual)(call);

const readFlags = ({ services, caller, input }: Read) =>
  enrich(services, caller.tenantId, input.query);

const flagging = (flag: Flag) => async (call: Call<Parsed<'POST /pt/v2/actions/sinkhole'>>) => {
  const { services, caller, input } = call;
  await setVerdict(services, caller, [input.query.text], { flag, status: input.status });
  return readFlags(call);
};

// Several handlers return more than their route shows: the contract's output picks the fields.
export const actionHandlers: Handlers<typeof actionRoutes> = {
  'GET /pt/v2/actions/tags': verdictOf,
  'POST /pt/v2/actions/tags': taggingBy({ usual: 'add', python: 'replace' }),
  'PUT /pt/v2/actions/tags': taggingBy({ usual: 'replace', python: 'add' }),
  'DELETE /pt/v2/actions/tags': tagging('remove'),

  async 'GET /pt/v2/actions/tags/search'({ services, caller, input: { query: tag } }) {
    const texts = await valuesTagged(services, caller.tenantId, tag);
    const values = texts.flatMap((text) => readValue(text) ?? []);
    const results = (await enrichAll(services, caller.tenantId, values)).map((record) => ({
      focus: record.queryValue,
      user_tags: record.tags,
      system_tags: record.system_tags,
      tags: record.global_tags,
      tag_meta: record.tag_meta,
      username: record.tag_meta[tag]?.creator ?? '',
    }));
    return { results };
  },

  async 'GET /api/v1/tags'({ services, caller }) {
    const results = await services.workspace
      .selectFrom('valueTags')
      .select(({ fn }) => ['tag as name', fn.countAll<number>().as('count')])
      .where('tenantId', '=', caller.tenantId)
      .groupBy('tag')
      .orderBy('count', 'desc')
      .orderBy('tag')
      .execute();
    return { results };
  },

  async 'POST /api/v1/tags'({ services, caller, input: { queries, tags } }) {
    const values = queries.map(({ text }) => text);
    const before = await loadJudgements(services, caller.tenantId, values);
    await changeTags(services, caller, values, 'add', tags);
    const lacking = (tag: string): string[] =>
      values.filter((value) => !before(value).tags.some((had) => had.tag === tag));
    return { tags, added: tags.map((tag) => ({ tag, queries: lacking(tag) })) };
  },

  async 'DELETE /api/v1/tags'({ services, caller, input: { queries, tags } }) {
    const values = queries.map(({ text }) => text);
    await changeTags(services, caller, values, 'remove', tags);
    return { tags };
  },

  'GET /pt/v2/actions/classification': verdictOf,

  async 'POST /pt/v2/actions/classification'({
    services,
    caller,
    input: { query, classification },
  }) {
    await setVerdict(services, caller, [query.text], { classification });
    return { classification };
  },

  async 'GET /pt/v2/actions/bulk/classification'({ services, caller, input }) {
    const asked = input.query.map((sent) => [sent, parseInput(anyValue, sent).text] as const);
    const verdict = await loadJudgements(
      services,
      caller.tenantId,
      asked.map(([, text]) => text),
    );
    return {
      success: true,
      results: Object.fromEntries(asked.map(([sent, text]) => [sent, verdict(text)])),
    };
  },

  async 'POST /pt/v2/actions/bulk/classification'({
    services,
    caller,
    input: { queries, classification },
  }) {
    await setVerdict(
      services,
      caller,
      queries.map(({ text }) => text),
      { classification },
    );
    return { classification };
  },

  'GET /pt/v2/actions/ever-compromised': readFlags,
  'POST /pt/v2/actions/ever-compromised': flagging('everCompromised'),
  'GET /pt/v2/actions/dynamic-dns': readFlags,
  'POST /pt/v2/actions/dynamic-dns': flagging('dynamicDns'),
  'GET /pt/v2/actions/sinkhole': readFlags,
  'POST /pt/v2/actions/sinkhole': flagging('sinkhole'),
};
