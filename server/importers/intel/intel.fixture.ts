import { DAY_MS, toDay } from '#contract/time.ts';
import { readContent } from '#testing/read-file.ts';

export const uuid = (number) => `00000000-0000-4000-8000-${String(number).padStart(12, '0')}`;

export const stixObject = (type, number, fields = {}) => ({
  type,
  spec_version: '2.1',
  id: `${type}--${uuid(number)}`,
  created: '2024-01-01T00:00:00.000Z',
  modified: '2024-01-01T00:00:00.000Z',
  ...fields,
});

export const bundle = (...objects) =>
  JSON.stringify({ type: 'bundle', id: `bundle--${uuid(0)}`, objects });

export const relationship = (number, from, relationship_type, to) =>
  stixObject('relationship', number, { relationship_type, source_ref: from.id, target_ref: to.id });

/** The date of a report of this age. An event's default date is so old that it has faded. */
export const daysAgo = (days) => toDay(Date.now() - days * DAY_MS);

/** Attributes are `[type, value, other fields]`. */
export const mispEvent = (number, attributes, fields = {}) =>
  JSON.stringify({
    Event: {
      uuid: uuid(number),
      info: `Event ${number}`,
      date: '2024-02-04',
      timestamp: '1707000000',
      Orgc: { name: 'Example CERT' },
      Attribute: attributes.map(([type, value, more]) => ({ type, value, to_ids: false, ...more })),
      ...fields,
    },
  });

export const galaxy = (type, values) =>
  JSON.stringify({ authors: ['Spoor'], type, uuid: uuid(999), version: 1, values });

export const warningList = (name, type, list, version = 1) =>
  JSON.stringify({ description: name, list, name, type, version });

/** What an importer yields, sorted by type of record. */
export async function readIntel(content, options = undefined) {
  const result = await readContent(content, options);
  const of = (type) => result.references.filter((r) => r.type === type).map((r) => r.record);
  const indicators = of('indicator').filter((each) => !each.context);
  const context = of('indicator').filter((each) => each.context);
  const values = indicators.map(({ type, value }) => `${type} ${value}`);
  return {
    ...result,
    of,
    indicators,
    context,
    values,
    articles: of('article'),
    profiles: of('profile'),
  };
}
