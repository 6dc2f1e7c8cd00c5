import { Readable } from 'node:stream';
import type { FastifyReply } from 'fastify';
import { download } from '#contract/fields.ts';
import type { JsonObject } from '#server/lib/json.ts';
import type { Caller, Sensor } from '#server/platform/auth/caller.ts';
import { logError } from '#server/platform/log.ts';
import type { Call, Module } from '#server/platform/module.ts';
import { nextTurn } from '#server/platform/pool/turns.ts';
import type { Endpoint } from './contract-routes.ts';
import { unlessEmpty } from './incomplete.ts';
import { serialise } from './serialise.ts';

export type AnyCall = Call<JsonObject, Caller | Sensor | null>;
type Handler = (call: AnyCall) => Promise<unknown>;

type Pieces<Piece> = Iterable<Piece> | AsyncIterable<Piece>;

/** A reply that is ready to send. */
export interface HttpReply<Piece = string | Uint8Array> {
  type: string;
  /** Set for a file to save. */
  fileName?: string;
  body: string | Pieces<Piece>;
}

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

const PIECE_LENGTH = 64 * 1024;

/** Each piece costs a turn and a write, and a file may come a line at a time. */
function* inLongPieces(pieces: Iterable<string>): Iterable<string> {
  let joined = '';
  for (const piece of pieces) {
    joined += piece;
    if (joined.length < PIECE_LENGTH) continue;
    yield joined;
    joined = '';
  }
  yield joined;
}

/** Writes out what a handler returns. `lacking` names the live sources that gave no whole answer. */
export async function answerWith(
  { route, dates }: Endpoint,
  answering: Promise<unknown>,
  lacking: string,
): Promise<HttpReply<string>> {
  const result = await (lacking ? unlessEmpty(answering, lacking) : answering);
  if (route.output === download) {
    const { body, ...file } = download.parse(result);
    return { ...file, body: typeof body === 'string' ? body : inLongPieces(body) };
  }
  return { type: 'application/json; charset=utf-8', body: serialise(route.output, result, dates) };
}

/** A failure here cuts the connection, so that half a reply never passes for a whole one. */
async function* inTurns(pieces: Pieces<string | Uint8Array>, reply: FastifyReply) {
  try {
    for await (const piece of pieces) {
      yield piece;
      await nextTurn();
    }
  } catch (error) {
    if (reply.raw.headersSent && !reply.raw.destroyed) logError('A reply broke off', error);
    throw error;
  }
}

export function sendAnswer(reply: FastifyReply, { type, fileName, body }: HttpReply): FastifyReply {
  reply.type(type);
  if (fileName !== undefined) {
    const safeName = fileName.replace(/[^\w.-]+/g, '-');
    reply.header('content-disposition', `attachment; filename="${safeName}"`);
  }
  if (typeof body === 'string') return reply.send(body);
  // The stream asks for a piece only when the socket has room, and stops when the socket closes.
  return reply.send(Readable.from(inTurns(body, reply), { objectMode: false }));
}
