import type { IncomingMessage } from 'node:http';
import type { FastifyRequest } from 'fastify';
import type { z } from 'zod';
import { listProblems, problemSentence, wordIssue } from '#contract/problems.ts';
import type { Route } from '#contract/route.ts';
import { isObject, type JsonObject } from '#server/lib/json.ts';
import { describeSize } from '#server/lib/sizes.ts';
import { AppError, errorMessage, invalid } from '#server/platform/errors.ts';
import { loosen } from './lenient.ts';

const MAX_BODY_BYTES = 16 * 1024 ** 2;
const MAX_PUBLIC_BODY_BYTES = 1024 ** 2;

export async function readBody(body: IncomingMessage, limit: number): Promise<Buffer> {
  const tooLarge = (): AppError =>
    new AppError('too_large', `The request body is over the limit of ${describeSize(limit)}.`);
  if (Number(body.headers['content-length']) > limit) throw tooLarge();
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of body.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    length += chunk.length;
    if (length > limit) throw tooLarge();
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** Clients send JSON with any method and under any content type, or none. */
async function readJsonBody(request: IncomingMessage, route: Route): Promise<JsonObject> {
  const hasBody = 'content-length' in request.headers || 'transfer-encoding' in request.headers;
  if (!hasBody || route.upload) return {};
  const limit = route.access === 'public' ? MAX_PUBLIC_BODY_BYTES : MAX_BODY_BYTES;
  const text = (await readBody(request, limit)).toString().trim();
  let body: unknown;
  try {
    body = text === '' ? {} : (JSON.parse(text) ?? {});
  } catch (error) {
    throw invalid(`The request body is not valid JSON (${errorMessage(error)}).`);
  }
  if (!isObject(body)) throw invalid('The request body must be a JSON object.');
  return body;
}

function withOurNames(given: JsonObject, { inputAliases = {} }: Route): JsonObject {
  const renamed = Object.entries(inputAliases).filter(([theirs]) => given[theirs] !== undefined);
  if (renamed.length === 0) return given;
  return {
    ...Object.fromEntries(renamed.map(([theirs, ours]) => [ours, given[theirs]])),
    ...given,
  };
}

/** A parameter is named as a program sends it, and a place deeper in the input in words. */
function describeProblem(path: string, problem: string): string {
  return /^\w+$/.test(path) ? `${path}: ${problem}` : problemSentence(path, problem);
}

/** Checks data against a schema, or throws the 400 that names each field at fault. */
export function parseInput<Schema extends z.ZodType>(
  schema: Schema,
  data: unknown,
): z.output<Schema> {
  const result = schema.safeParse(data, { error: wordIssue });
  if (result.success) return result.data;
  const problems = result.error.issues.map(
    (issue) => [issue.path.join('.'), issue.message] as const,
  );
  const fields = Object.fromEntries(problems.slice(0, 100));
  throw new AppError('invalid_input', listProblems(problems, describeProblem), { fields });
}

/** The query string, the body and the path, in rising precedence, as one checked input. */
export async function readInput(request: FastifyRequest, route: Route): Promise<JsonObject> {
  const part = (given: unknown, inQuery: boolean): JsonObject =>
    loosen(route.input, withOurNames(given as JsonObject, route), inQuery) as JsonObject;
  const body = await readJsonBody(request.raw, route);
  return parseInput(route.input, {
    ...part(request.query, true),
    ...part(body, false),
    ...part(request.params, false),
  });
}
