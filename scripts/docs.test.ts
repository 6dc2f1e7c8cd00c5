import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { referencePages } from './reference-pages.ts';

const read = (path) => readFileSync(path, 'utf8');

test.each(Object.entries(referencePages))('%s is what `npm run docs` writes', (path, text) => {
  expect(read(path)).toBe(text);
});

function anchorsOf(path) {
  const headings = [...read(path).matchAll(/^#+ (.+)$/gm)];
  return headings.map(([, text]) =>
    text
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

test('every link between pages leads to a file, and to a heading in it', () => {
  const inDocs = readdirSync('docs', { recursive: true }).map((name) => join('docs', name));
  const pages = [...readdirSync('.'), ...inDocs].filter((path) => path.endsWith('.md'));
  const links = pages.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].map(([, file, anchor]) => ({
      page,
      target: file ? join(dirname(page), file) : page,
      anchor,
    })),
  );
  const broken = links.filter(
    ({ target, anchor }) => !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor)),
  );
  expect(links.length).toBeGreaterThan(0);
  expect(broken).toEqual([]);
});
