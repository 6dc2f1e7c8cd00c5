import { createServer } from 'node:net';
import { onLoopback } from './loopback.ts';

/** A WHOIS server that answers each query with `answers[query]`, or hangs if there is none. */
export async function startWhois() {
  const answers = {};
  const queries = [];
  const server = createServer((socket) =>
    socket.once('data', (line) => {
      const query = line.toString().replace(/\r\n$/, '');
      queries.push(query);
      if (query in answers) socket.end(answers[query]);
    }),
  );
  const { port, stop } = await onLoopback(server);
  return { host: `127.0.0.1:${port}`, answers, queries, stop };
}
