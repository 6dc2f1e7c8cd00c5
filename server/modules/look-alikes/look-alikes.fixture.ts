import { newTeam } from '#server/modules/lists/lists.fixture.ts';

export const OURS = 'quillstone.example';
export const WATCHED = 'POST /api/v1/look-alikes/watched';

/** A new organization, and short ways to read and mark its look-alikes. */
export async function newWatchers(instance) {
  const team = await newTeam(instance);
  const read = (route, input = {}) => instance.settled().then(() => team.admin.call(route, input));
  const page = (input = {}) => read('GET /api/v1/look-alikes', input);
  const rows = async (input = {}) => (await page(input)).results;
  const alerts = async (input = {}) =>
    (await read('GET /api/v1/alerts', { kind: 'look-alike', ...input })).results;

  return {
    ...team,
    page,
    rows,
    watch: (domain = OURS) => team.analyst.call(WATCHED, { domain }),
    mark: (state, ...names) =>
      team.analyst.call('POST /api/v1/look-alikes/marks', { names, state }),
    names: async (input = {}) => (await rows(input)).map(({ name }) => name).sort(),
    alerts: async (input = {}) => (await alerts(input)).map(({ title }) => title).sort(),
    /** The signs of each look-alike, by its name. */
    async signs() {
      const pairs = (await rows()).map(({ name, signs }) => [name, signs.map(({ sign }) => sign)]);
      return Object.fromEntries(pairs);
    },
  };
}
