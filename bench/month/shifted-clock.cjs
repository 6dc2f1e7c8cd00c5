// Preloaded into each thread of the server, so that a month passes for its jobs, retention and ageing.
const { readFileSync } = require('node:fs');

const REREAD_MS = 20;
const realNow = Date.now;
let shift = 0;
let readAt = 0;

Date.now = () => {
  const now = realNow();
  if (now - readAt > REREAD_MS) {
    shift = Number(readFileSync(process.env.SPOOR_BENCH_CLOCK, 'utf8'));
    readAt = now;
  }
  return now + shift;
};
