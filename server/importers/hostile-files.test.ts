import { beforeAll, expect, test } from 'vitest';
import { loadCorpus } from '#testing/fuzz/corpus.ts';
import { dice, mutate } from '#testing/fuzz/mutate.ts';
import { parseWhole } from '#testing/fuzz/targets.ts';
import { readContent } from '#testing/read-file.ts';
import { importers } from './registry.ts';

let corpus;
beforeAll(async () => {
  corpus = await loadCorpus();
});

const attempt = (file, content) =>
  expect.soft(parseWhole(file, Buffer.from(content)), file.name).resolves.toBeUndefined();

test('every importer has a file in the corpus', () => {
  const formats = new Set(corpus.map(({ format }) => format));
  expect(importers.map(({ name }) => name).filter((name) => !formats.has(name))).toEqual([]);
});

test('a damaged file ends in records, rejections or a clear refusal', async () => {
  for (const file of corpus) {
    for (let round = 0; round < 3; round++) {
      await attempt(file, mutate(file.bytes, dice(`${file.name} ${round}`)));
    }
  }
});

test('`__proto__` as a key or a value is only a word', async () => {
  for (const file of corpus) {
    const text = file.bytes.toString();
    await attempt(file, text.replaceAll('{"', '{"__proto__":{"polluted":1},"'));
    await attempt(file, text.replace(/([:=] ?)"[a-z -]+"/gi, '$1"__proto__"'));
  }
  expect(Object.keys(Object.prototype)).toEqual([]);
});

test('an object where a number belongs is not converted', async () => {
  for (const file of corpus) {
    const odd = '"$1":{"toString":0}';
    await attempt(file, file.bytes.toString().replace(/"(version|status)": ?\d+/g, odd));
  }
});

test('every XML format refuses entity declarations', async () => {
  const xml = corpus.filter(({ name }) => /\.(xml|nessus)$/.test(name));
  expect(new Set(xml.map(({ format }) => format))).toEqual(
    new Set(['nmap', 'nessus', 'greenbone', 'qualys']),
  );
  for (const { name, bytes } of xml) {
    const root = bytes.toString().replace(/<[?!][^>]*>/g, '');
    const declared = `<!DOCTYPE a [<!ENTITY e "expanded">]>${root}`;
    await expect.soft(readContent(declared, { name })).rejects.toThrow('declares XML entities');
  }
});
