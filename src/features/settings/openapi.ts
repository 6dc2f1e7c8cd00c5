/** The part of JSON Schema that the server's OpenAPI document uses. */
export interface Schema {
  type?: string | string[];
  description?: string;
  format?: string;
  default?: unknown;
  const?: unknown;
  enum?: unknown[];
  items?: Schema;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  required?: string[];
  anyOf?: Schema[];
  oneOf?: Schema[];
}

type Content = { content: Record<string, { schema: Schema }> };

interface DocumentedOperation {
  summary: string;
  description?: string;
  tags: string[];
  'x-access': string;
  'x-aliases'?: string[];
  parameters: { name: string; in: string; required: boolean; schema: Schema }[];
  requestBody?: Content;
  responses: { 200: Content };
}

export interface Operation {
  method: string;
  path: string;
  group: string;
  summary: string;
  description?: string;
  access: string;
  aliases: string[];
  /** Those of the path and the query string, as one object. */
  parameters: Schema;
  body?: Schema;
  response?: Schema;
}

const schemaOf = (holder?: Content): Schema | undefined =>
  Object.values(holder?.content ?? {})[0]?.schema;

export function listOperations(document: Record<string, unknown>): Operation[] {
  const paths = document.paths as Record<string, Record<string, DocumentedOperation>>;
  return Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, { parameters, ...operation }]) => ({
      method: method.toUpperCase(),
      path,
      group: operation.tags[0] ?? '',
      summary: operation.summary,
      description: operation.description,
      access: operation['x-access'],
      aliases: operation['x-aliases'] ?? [],
      parameters: {
        properties: Object.fromEntries(parameters.map(({ name, schema }) => [name, schema])),
        required: parameters.filter(({ required }) => required).map(({ name }) => name),
      },
      body: schemaOf(operation.requestBody),
      response: schemaOf(operation.responses[200]),
    })),
  );
}

/** The choices of a union, less those that allow anything. */
function choicesOf(schema: Schema): Schema[] {
  return (schema.anyOf ?? schema.oneOf ?? []).filter((each) => Object.keys(each).length > 0);
}

function valuesOf({ additionalProperties: values }: Schema): Schema | undefined {
  return typeof values === 'object' ? values : undefined;
}

export function describeType(schema: Schema): string {
  const [choices, values] = [choicesOf(schema), valuesOf(schema)];
  if (choices.length > 0) return [...new Set(choices.map(describeType))].join(' or ');
  if (schema.format === 'binary') return 'a file';
  if (schema.const !== undefined) return JSON.stringify(schema.const);
  if (schema.items) return `list of ${describeType(schema.items)}`;
  if (values && !schema.properties) return `map of ${describeType(values)}`;
  return [schema.type ?? 'anything'].flat().join(' or ');
}

/** The object, or the enumeration, beneath any lists, maps and unions. */
export function innermost(schema: Schema): Schema[] {
  if (schema.properties || schema.enum) return [schema];
  const inner = schema.items ?? valuesOf(schema);
  return (inner ? [inner] : choicesOf(schema)).flatMap(innermost);
}

/** A value that has the shape of the schema, with only what it requires. */
export function exampleOf(schema: Schema, name = ''): unknown {
  const [choice] = choicesOf(schema);
  if (choice) return exampleOf(choice, name);
  if (schema.enum) return schema.enum[0];
  if (schema.items) return [exampleOf(schema.items, name)];
  if (schema.properties) {
    const { properties, required = [] } = schema;
    return Object.fromEntries(required.map((key) => [key, exampleOf(properties[key] ?? {}, key)]));
  }
  if (schema.type === 'boolean') return true;
  return schema.type === 'integer' || schema.type === 'number' ? 1 : name.toUpperCase();
}
