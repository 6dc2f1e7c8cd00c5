import { Readable } from 'node:stream';
import { setImmediate as letOthersIn } from 'node:timers/promises';
import type { FastifyReply } from 'fastify';
import { download } from '#contract/fields.ts';
import type { Route } from '#contract/route.ts';
import type { JsonObject } from '#server/lib/json.ts';
import type { Caller, Sensor } from '#server/platform/auth/caller.ts';
import type { Call, Module } from '#server/platform/module.ts';
import { unlessEmpty } from './incomplete.ts';

export type AnyCall = Call<JsonObject, Caller | Sensor | null>;
type Handler = (call: AnyCall) => Promise<unknown>;

/** A reply that is ready to send. */
export interface HttpReply<Body = string | Uint8Array> {
  type: string;
  /** Set for a file to save. */
  fileName?: string;
  body: Body;
}

const SLICE_BYTES = 1024 ** 2;

export function handlerOf(
  modules: readonly Module[],
  key: string,
): { module: Module; handler: Handler } {
  for (const module of modules) {
    const handler = (module.handlers as Record<string, Handler> | undefined)?.[key];
    if (handler) return { module, handler };
  }
  throw new Error(`No module handles ${key}`);
}

/** Writes out what a handler returns. `lacking` names the live sources that gave no whole answer. */
export async function answerWith(
  route: Route,
  answering: Promise<unknown>,
  lacking: string,
): Promise<HttpReply<string>> {
  const result = await (lacking ? unlessEmpty(answering, lacking) : answering);
  if (route.output === download) return download.parse(result);
  // Parsing drops every field that the contract does not list, so no secret leaves by accident.
  return {
    type: 'application/json; charset=utf-8',
    body: JSON.stringify(route.output.parse(result)),
  };
}

/** TLS encrypts at once all that it is given. */
async function* slicesOf(body: Uint8Array): AsyncIterable<Uint8Array> {
  for (let start = 0; start < body.length; start += SLICE_BYTES) {
    yield body.subarray(start, start + SLICE_BYTES);
    await letOthersIn();
  }
}

export function sendAnswer(reply: FastifyReply, { type, fileName, body }: HttpReply): FastifyReply {
  reply.type(type);
  if (fileName !== undefined) {
    const safeName = fileName.replace(/[^\w.-]+/g, '-');
    reply.header('content-disposition', `attachment; filename="${safeName}"`);
  }
  if (typeof body === 'string') return reply.send(body);
  return reply.header('content-length', body.length).send(Readable.from(slicesOf(body)));
}
