import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import { expect, test } from 'vitest';
import { Markdown } from './markdown.tsx';

const render = (text) => renderToStaticMarkup(createElement(Markdown, null, text));

test.each([
  ['<img src=x onerror=alert(1)>', '&lt;img src=x'],
  ['[click](javascript:alert(1))', 'click'],
  ['[elsewhere](//bad.example)', 'elsewhere'],
  ['![beacon](https://bad.example/a.png)', 'beacon'],
  ['It calls https://bad.example/gate', 'https://bad.example/gate'],
  ['It calls www.bad.example', 'www.bad.example'],
])('%s neither links nor loads anything', (text, shown) => {
  expect(render(text)).toContain(shown);
  expect(render(text)).not.toMatch(/<(a|img|link|script)\b/);
});

test('a written-out reference is a link that sends no referrer', () => {
  expect(render('[the report](https://vendor.example/r)')).toContain(
    '<a href="https://vendor.example/r" target="_blank" rel="noopener noreferrer"',
  );
});
