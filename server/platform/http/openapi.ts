import { z } from 'zod';
import { download } from '#contract/fields.ts';
import type { JsonObject } from '#server/lib/json.ts';
import { version } from '#server/platform/paths.ts';
import { type DeclaredRoute, declaredRoutes } from './contract-routes.ts';

const FILE = { 'application/octet-stream': { schema: { type: 'string', format: 'binary' } } };

const failure = z.object({
  success: z.literal(false),
  error: z.string(),
  message: z.string(),
  code: z.string(),
  fields: z.record(z.string(), z.string()).optional(),
});

function jsonSchema(schema: z.ZodType, io: 'input' | 'output'): z.core.JSONSchema.BaseSchema {
  const { $schema: _dialect, ...rest } = z.toJSONSchema(schema, { io, unrepresentable: 'any' });
  return rest;
}

const asJson = (schema: unknown): JsonObject => ({ 'application/json': { schema } });

function describeInput({ method, path, route }: DeclaredRoute): JsonObject {
  const { properties = {}, required = [], ...rest } = jsonSchema(route.input, 'input');
  const inPath = (name: string): boolean => path.split('/').includes(`:${name}`);
  const hasJsonBody = method !== 'GET' && !route.upload;
  const fields = Object.entries(properties);

  const parameters = fields
    .filter(([name]) => inPath(name) || !hasJsonBody)
    .map(([name, schema]) => ({
      name,
      in: inPath(name) ? 'path' : 'query',
      required: inPath(name) || required.includes(name),
      schema,
    }));
  if (route.upload) return { parameters, requestBody: { required: true, content: FILE } };

  const inBody = fields.filter(([name]) => !inPath(name));
  if (!hasJsonBody || inBody.length === 0) return { parameters };
  const body = {
    ...rest,
    properties: Object.fromEntries(inBody),
    required: required.filter((name) => !inPath(name)),
  };
  return { parameters, requestBody: { content: asJson(body) } };
}

function describeOperation(declared: DeclaredRoute): JsonObject {
  const { summary, description, access, output, aliases } = declared.route;
  const content = output === download ? FILE : asJson(jsonSchema(output, 'output'));
  return {
    summary,
    ...(description && { description }),
    tags: [declared.group],
    'x-access': access,
    ...(aliases && { 'x-aliases': aliases }),
    ...(access === 'public' && { security: [] }),
    ...describeInput(declared),
    responses: {
      200: { description: 'Success', content },
      default: { $ref: '#/components/responses/Failure' },
    },
  };
}

export function openApiDocument(baseUrl: string): JsonObject {
  const paths: Record<string, JsonObject> = {};
  for (const declared of declaredRoutes) {
    const operations = (paths[declared.path.replace(/:(\w+)/g, '{$1}')] ??= {});
    operations[declared.method.toLowerCase()] = describeOperation(declared);
  }
  return {
    openapi: '3.1.0',
    info: { title: 'Spoor', version, description: 'Every route under /pt/v2 is also under /v2.' },
    servers: [{ url: baseUrl }],
    security: [{ apiKey: [] }],
    paths,
    components: {
      securitySchemes: {
        apiKey: { type: 'http', scheme: 'basic', description: 'An e-mail address and an API key' },
      },
      responses: {
        Failure: { description: 'Failure', content: asJson(jsonSchema(failure, 'output')) },
      },
    },
  };
}
