import { expect, test } from 'vitest';
import { redact } from './log.ts';

test.each([
  ['to postgres://spoor:p@ss@db.example:5432/spoor failed', 'to postgres://db.example:5432 failed'],
  ['https://hooks.example/T1/secret?key=1#x gave 500', 'https://hooks.example gave 500'],
  ['GET /join?token=abc&x=1 failed', 'GET /join failed'],
  ['authorization: Basic YWRtaW46a2V5MTIz', 'authorization: Basic …'],
  ['at run (file:///opt/spoor/main.js:1:2)', 'at run (file:///opt/spoor/main.js:1:2)'],
])('%s is logged as %s', (text, logged) => {
  expect(redact(text)).toBe(logged);
});
