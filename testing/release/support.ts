import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { eveLine, replies } from '#bench/dns-data.ts';

/** A Suricata log. Another `shiftMs` gives the same records at other times, and so a new file. */
export function dnsLog(lines, records, shiftMs = 0) {
  const shifted = (reply) => eveLine({ ...reply, time: reply.time + shiftMs });
  return Array.from(replies(lines, records), shifted).join('');
}

/** The same numbers from 0 to 1 at each run. */
export function seededRandom(seed) {
  let state = seed;
  return () => (state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0) / 2 ** 32;
}

export function readRows(dataDir, database, sql, ...values) {
  const connection = new Sqlite(join(dataDir, `${database}.db`), { readonly: true });
  try {
    return connection.prepare(sql).all(...values);
  } finally {
    connection.close();
  }
}

/** Vitest's reporter would hold back a passing test's console. */
export function printFigures(title, figures) {
  const lines = Object.entries(figures).map(([label, value]) => `  ${label}: ${value}\n`);
  process.stdout.write(`\n${title}\n${lines.join('')}`);
}
