import { expect, test } from 'vitest';
import { readFailure, toRequest } from './client.ts';

test('input fills the path, and the rest goes to the query string or the body', () => {
  expect(
    toRequest('GET /pt/v2/dns/passive', { query: 'a&b', sources: ['x,y'], end: undefined }),
  ).toEqual({
    method: 'GET',
    url: '/pt/v2/dns/passive?query=a%26b&sources=%5B%22x%2Cy%22%5D',
  });
  expect(toRequest('POST /api/v1/sources/:id', { id: 7, shared: false })).toEqual({
    method: 'POST',
    url: '/api/v1/sources/7',
    body: '{"shared":false}',
  });
});

test("a failure keeps its fields, and a proxy's error page is told by its status", () => {
  const failure = { code: 'conflict', message: 'Taken', fields: { email: 'Taken' } };
  expect(readFailure(409, JSON.stringify(failure))).toMatchObject(failure);
  expect(readFailure(502, '<html>').message).toBe('The server answered with status 502.');
});

test('a parameter’s name becomes a sentence for people', () => {
  const fields = { retentionDays: 'must be at most 36,500' };
  const failure = {
    code: 'invalid_input',
    message: 'retentionDays: must be at most 36,500',
    fields,
  };
  expect(readFailure(400, JSON.stringify(failure)).message).toBe(
    'Retention days must be at most 36,500',
  );
});
