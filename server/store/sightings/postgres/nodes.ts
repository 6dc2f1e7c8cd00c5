import type { PostgresPool, PostgresPoolClient } from 'kysely';
import type { Client, Pool, PoolClient } from 'pg';
import { AppError, errorCode, errorMessage, invalid } from '#server/platform/errors.ts';
import { watchForSilence } from './silence.ts';

const CONNECT_TIMEOUT_MS = 4000;
const BIGINT = 20;

/** Lost connections, shutdowns and, in a cluster, a commit whose outcome is unknown. */
const AWAY_CODES = /^(?:08...|57P0.|53300|40003|XXUUU|58C..|E[A-Z_]+)$/;

/** One address for each host of `postgres://user@host1:26257,host2:26257/database`. */
export function nodeUrls(url: string): string[] {
  const [, before, hosts = '', after] =
    /^(postgres(?:ql)?:\/\/(?:[^/]*@)?)([^/?]*)(.*)$/.exec(url) ?? [];
  if (!before) throw invalid('The address of the sightings store must begin with postgres://.');
  return hosts.split(',').map((host) => before + host + after);
}

function unreachable(error: unknown): AppError {
  const cause = errorMessage(error) || errorCode(error);
  return new AppError('unavailable', `The sightings store cannot be reached (${cause}).`);
}

/** The driver reports a dropped connection with no code at all. */
function isAway(error: unknown): boolean {
  return errorCode(error) === '' || AWAY_CODES.test(errorCode(error));
}

function reportingAbsence(
  client: PoolClient,
  newProbe: () => Client,
  onAway: () => void,
): PostgresPoolClient {
  let isBroken = false;
  const ignore = (): void => {};
  // A query reports the same error; unheard here, it would end the process.
  client.on('error', ignore);
  async function query(text: string, values: unknown[]): Promise<unknown> {
    const stopWatching = watchForSilence(client, newProbe);
    try {
      return await client.query(text, values);
    } catch (error) {
      if (!isAway(error)) throw error;
      isBroken = true;
      onAway();
      throw unreachable(error);
    } finally {
      stopWatching();
    }
  }
  return {
    query: query as unknown as PostgresPoolClient['query'],
    release() {
      if (!isBroken) client.off('error', ignore);
      client.release(isBroken);
    },
  };
}

/** Connections to whichever node answers. It stays with one for as long as that one does. */
export async function connectToNodes(url: string): Promise<PostgresPool> {
  const { default: pg } = await import('pg');
  const types = new pg.TypeOverrides();
  types.setTypeParser(BIGINT, Number);
  const urls = nodeUrls(url);
  const probeOf = (node: number) => (): Client =>
    new pg.Client({
      connectionString: urls[node],
      connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
      query_timeout: CONNECT_TIMEOUT_MS,
    });
  const pools: Pool[] = urls.map((connectionString) =>
    new pg.Pool({
      connectionString,
      types,
      keepAlive: true,
      connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    })
      // An idle connection that breaks is dropped, and the next query opens another.
      .on('error', () => {}),
  );
  let current = 0;

  return {
    async connect() {
      let failure: unknown;
      for (
        let tried = 0, node = current;
        tried < pools.length;
        tried++, node = (node + 1) % pools.length
      ) {
        try {
          const client = await (pools[node] as Pool).connect();
          current = node;
          return reportingAbsence(
            client,
            probeOf(node),
            () => (current = (node + 1) % pools.length),
          );
        } catch (error) {
          failure = error;
        }
      }
      throw unreachable(failure);
    },
    end: async () => void (await Promise.all(pools.map((pool) => pool.end()))),
  };
}
