import type { Socket } from 'node:net';
import type { Client, PoolClient } from 'pg';
import { errorCode } from '#server/platform/errors.ts';

const CHECK_MS = 2000;
const SQLSTATE = /^\d[\dA-Z]{4}$/;

/** What a node says of one of its sessions, asked over a connection of its own. */
async function stateOf(probe: Client, pid: number): Promise<'idle' | 'working' | 'silent'> {
  try {
    await probe.on('error', () => {}).connect();
    const { rows } = await probe.query('select state from pg_stat_activity where pid = $1', [pid]);
    return String(rows[0]?.state).startsWith('idle') ? 'idle' : 'working';
  } catch (error) {
    // Even a refusal, such as "too many connections", is a sign of life.
    return SQLSTATE.test(errorCode(error)) ? 'working' : 'silent';
  } finally {
    probe.connection.stream.destroy();
  }
}

/**
 * Breaks a query's connection if its node has gone silent, and returns a way to stop watching. A
 * fixed time-out will not do, since a removal or a migration may rightly take an hour.
 */
export function watchForSilence(client: PoolClient, newProbe: () => Client): () => void {
  const { connection, processID } = client as unknown as Client & { processID: number };
  const socket = connection.stream as Socket;
  const traffic = (): number => socket.bytesRead - socket.writableLength;
  let wasIdle = false;
  let isOver = false;

  async function check(): Promise<void> {
    const before = traffic();
    const state = await stateOf(newProbe(), processID);
    if (isOver) return;
    const isQuiet = traffic() === before;
    // A session that stays idle never got the query, or its answer was lost.
    if (isQuiet && (state === 'silent' || (state === 'idle' && wasIdle))) {
      socket.destroy(new Error('it has stopped answering'));
      return;
    }
    wasIdle = isQuiet && state === 'idle';
    timer.refresh();
  }

  const timer = setTimeout(() => void check(), CHECK_MS);
  return () => {
    isOver = true;
    clearTimeout(timer);
  };
}
