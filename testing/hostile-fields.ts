import { z } from 'zod';

const TEXTS = [`a'"%_\\*?[(^$; -- \0`, '__proto__'];
/** Cannot be turned into text. */
export const MISSHAPEN = { toString: 0 };

/** Values of the right type that careless code chokes on, by a field's JSON schema. */
function valuesFor(schema, example) {
  const options = schema.anyOf ?? schema.oneOf;
  if (options) return options.flatMap((option) => valuesFor(option, example));
  if (schema.enum || schema.const !== undefined || schema.type === 'null') return [];
  switch (schema.type) {
    case 'boolean':
      return [];
    case 'integer':
    case 'number':
      return [schema.maximum ?? Number.MAX_SAFE_INTEGER];
    case 'array':
      return valuesFor(schema.items ?? {}, example?.[0]).map((item) => [item]);
    case 'object':
      return changesTo(schema, example).map((change) => ({ ...example, ...change }));
    case 'string':
      return TEXTS;
    default:
      return [...TEXTS, MISSHAPEN];
  }
}

function changesTo({ properties = {} }, example) {
  return Object.entries(properties).flatMap(([name, field]) =>
    valuesFor(field, example?.[name]).map((value) => ({ [name]: value })),
  );
}

const schemaOf = (route) => z.toJSONSchema(route.input, { io: 'input', unrepresentable: 'any' });

/** The fields of a route's input, as pairs of name and JSON schema. */
export const fieldsOf = (route) => Object.entries(schemaOf(route).properties ?? {});

/** Changes to a route's example. Each puts a hostile value in one field, however deep. */
export const hostileChanges = (route, example) => changesTo(schemaOf(route), example);
