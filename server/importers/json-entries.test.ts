import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openFile } from '#server/store/ingest/content.ts';
import { jsonEntries } from './json-entries.ts';

async function readEntries(text, { under = [], pieceLength = text.length } = {}) {
  const file = await openFile({ name: 'file', bytes: Buffer.from(text) });
  async function* chunks() {
    for (let at = 0; at < text.length; at += pieceLength) yield text.slice(at, at + pieceLength);
  }
  const result = { objects: [], rejected: [], warnings: [] };
  const sink = { warn: (message) => result.warnings.push(message) };
  const keep = (object) => result.objects.push(object);
  for await (const entry of jsonEntries({ ...file, chunks }, sink, keep, under)) {
    try {
      entry.read();
    } catch {
      result.rejected.push(entry.position);
    }
  }
  return result;
}

const BOTH = [{ a: 1 }, { a: 2 }];

test.each([
  ['lines', '{"a":1}\n\n{"a":2}\n'],
  ['an array', '[{"a":1},{"a":2}]'],
  ['an array by line, with a last comma', '[\n{"a":1},\n{"a":2},\n]'],
  ['joined arrays', '[{"a":1}]\n[{"a":2}]\n'],
  ['indented objects', '{\n "a": 1\n}\n{\n "a": 2\n}\n'],
  ['objects on one line', '{"a":1}{"a":2}'],
])('reads %s', async (_, text) => {
  expect(await readEntries(text)).toEqual({ objects: BOTH, rejected: [], warnings: [] });
});

test('reads one object whose inner objects stand on lines of their own', async () => {
  const { objects } = await readEntries('{"list": [\n{"a":1},\n{"a":2}\n]}');
  expect(objects).toEqual([{ list: BOTH }]);
});

test.each([
  '{"other":[{"a":0}],"inner":{"items":[{"a":0}]},"items":[{"a":1},{"a":2}],"last":{"a":0}}',
  '{"items":[{"a":1}]}\n{"items":[{"a":2}]}',
  '[{"a":1},{"a":2}]',
])('reads only the wanted array of %s', async (text) => {
  expect((await readEntries(text, { under: ['items'], pieceLength: 3 })).objects).toEqual(BOTH);
});

test.each([
  ['{"a":1}\n{"a":"cut\n{"a":2}', 'line 2'],
  ['{"a":"cut\n{"a":1}\n{"a":2}', 'line 1'],
  ['[{"a":1},{a:0},{"a":2}]', 'entry 2'],
])('a broken entry of %j costs only itself', async (text, position) => {
  expect(await readEntries(text)).toMatchObject({ objects: BOTH, rejected: [position] });
});

test('keeps the whole entries of a file that ends early, and warns', async () => {
  expect(await readEntries('[{"a":1},{"a":2},{"a":')).toMatchObject({
    objects: BOTH,
    warnings: [expect.stringContaining('ends early')],
  });
});

test('refuses endless nesting', async () => {
  await expect(readEntries('['.repeat(1000))).rejects.toThrow('nested more than 200 levels');
});

test('any array comes back whole, wherever the pieces are cut', async () => {
  const text = fc.string({ unit: fc.constantFrom(...'a"\\{}[],\n') });
  const objects = fc.array(
    fc.record({ text, inner: fc.array(fc.record({ text }), { maxLength: 2 }) }),
    { minLength: 1 },
  );
  const property = fc.asyncProperty(
    objects,
    fc.integer({ min: 1, max: 20 }),
    fc.nat(2),
    async (list, pieceLength, indent) => {
      const result = await readEntries(JSON.stringify(list, null, indent), { pieceLength });
      expect(result.objects).toEqual(list);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 50 });
});
