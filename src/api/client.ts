import { listProblems } from '#contract/problems.ts';
import { type ErrorCode, type Failure, splitRouteKey } from '#contract/route.ts';
import type { Input, Output, RouteName } from '#contract/routes.ts';

export class ApiError extends Error {
  readonly code: ErrorCode | 'unreachable';
  /** What is wrong with each input field, by its dotted path. */
  readonly fields: Record<string, string>;
  readonly current: Failure['current'];

  constructor(
    code: ApiError['code'],
    message: string,
    { fields = {}, current }: Partial<Failure> = {},
  ) {
    super(message);
    this.code = code;
    this.fields = fields;
    this.current = current;
  }
}

export function unreachable(): ApiError {
  return new ApiError('unreachable', 'The server cannot be reached. Check that Spoor is running.');
}

/** The API's "query: is required" is for programs. People get a sentence. */
function wordFailure(message: string, fields: Record<string, string> = {}): string {
  const problems = Object.entries(fields);
  const namesParameter = problems.some(([path, problem]) =>
    message.includes(`${path}: ${problem}`),
  );
  return namesParameter ? listProblems(problems) : message;
}

/** A proxy in front of the server may answer with a page of its own instead of a `Failure`. */
export function readFailure(status: number, body: string): ApiError {
  try {
    const failure: Partial<Failure> = JSON.parse(body);
    if (failure.code && failure.message) {
      return new ApiError(failure.code, wordFailure(failure.message, failure.fields), failure);
    }
  } catch {
    // Described by its status below.
  }
  return new ApiError('unavailable', `The server answered with status ${status}.`);
}

function toQueryString(fields: Record<string, unknown>): string {
  const params = new URLSearchParams();
  for (const [name, value] of Object.entries(fields)) {
    if (value === undefined || value === null) continue;
    params.set(name, typeof value === 'object' ? JSON.stringify(value) : String(value));
  }
  return params.size > 0 ? `?${params}` : '';
}

interface Request {
  method: string;
  url: string;
  body?: string;
}

/** Fills the path from the input, and puts the rest in the query string or the body. */
export function toRequest(route: RouteName, input: object, { inQuery = false } = {}): Request {
  const { method, path } = splitRouteKey(route);
  const rest: Record<string, unknown> = { ...input };
  const url = path.replace(/:(\w+)/g, (_, name: string) => {
    const segment = encodeURIComponent(String(rest[name]));
    delete rest[name];
    return segment;
  });
  if (inQuery || method === 'GET') return { method, url: url + toQueryString(rest) };
  return { method, url, body: JSON.stringify(rest) };
}

/** Calls a route and returns its successful response, or throws an `ApiError`. */
export async function send(
  route: RouteName,
  input: object,
  signal?: AbortSignal,
): Promise<Response> {
  const { method, url, body } = toRequest(route, input);
  const headers = body ? { 'content-type': 'application/json' } : undefined;
  const response = await fetch(url, { method, headers, body, signal }).catch((error: unknown) => {
    throw signal?.aborted ? error : unreachable();
  });
  if (!response.ok) throw readFailure(response.status, await response.text());
  return response;
}

/** Calls a route by its name in the contract: `api('GET /pt/v2/dns/passive', { query })`. */
export async function api<Name extends RouteName>(
  route: Name,
  input: Input<Name>,
  signal?: AbortSignal,
): Promise<Output<Name>> {
  const response = await send(route, input, signal);
  return response.json();
}
