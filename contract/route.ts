import type { z } from 'zod';

export const ROLES = ['viewer', 'analyst', 'admin'] as const;
export type Role = (typeof ROLES)[number];

/**
 * Who may call a route. A role admits the roles above it too. `importer` admits analysts and
 * sensor keys; `operator` admits only those who run the instance.
 */
export type Access = 'public' | Role | 'importer' | 'operator';

export type Method = 'GET' | 'POST' | 'PUT' | 'DELETE';

/** A method and a path. `:name` in the path fills the input field of that name. */
export type RouteKey = `${Method} /${string}`;

export interface Route {
  summary: string;
  /** What a caller must know beyond the summary and the fields. Backticks mark code. */
  description?: string;
  access: Access;
  /** Path parameters, query string and JSON body are read together, as this one object. */
  input: z.ZodObject;
  output: z.ZodType;
  /** Other methods and paths that existing clients use for this route. */
  aliases?: readonly RouteKey[];
  /** Other names that existing clients use for input fields, as `{ theirs: 'ours' }`. */
  inputAliases?: Readonly<Record<string, string>>;
  /** The body is a file, handed to the handler as a stream. */
  upload?: true;
  /** The route looks a value up; this names the input field that holds it. */
  lookup?: string;
}

export type Routes = Record<RouteKey, Route>;

/** Declares routes and keeps their exact types for the client and the handlers. */
export function defineRoutes<const T extends Routes>(routes: T): T {
  return routes;
}

export function splitRouteKey(key: string): { method: Method; path: string } {
  const [method, path = ''] = key.split(' ');
  return { method: method as Method, path };
}

export type ErrorCode =
  | 'invalid_input'
  | 'unauthenticated'
  | 'forbidden'
  | 'not_found'
  | 'conflict'
  | 'too_large'
  | 'too_many_requests'
  | 'unavailable'
  | 'storage_full'
  | 'internal';

/** Every failure. Existing clients read either `error` or `message`, so both hold the text. */
export interface Failure {
  success: false;
  error: string;
  message: string;
  code: ErrorCode;
  /** What is wrong with each input field, by its dotted path. */
  fields?: Record<string, string>;
  /** After an edit conflict: the fields as they are stored now. */
  current?: Record<string, unknown>;
}
