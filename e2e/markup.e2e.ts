import { company } from '#server/demo/story.ts';
import { loadCorpus } from '#testing/fuzz/corpus.ts';
import { zip } from '#testing/office-files.ts';
import { expect, test } from './fixtures.ts';
import { settled, visit } from './settled.ts';

const MARKUP = '<img src=x data-planted>';
const IN_XML = MARKUP.replace('<', '&lt;');

/** Prose, as opposed to the names, dates and patterns that an importer has to understand. */
const JSON_PROSE = /("(?!pattern|body|text")\w+": ?"[A-Za-z][^"\\ ]* [^"\\]*)"/g;

function plantMarkup({ name, format, bytes }) {
  const text = bytes.toString();
  if (format === 'nmap') return text.replace(/(?:product|extrainfo|output)="/g, `$&${IN_XML}`);
  if (format === 'nessus') return text.replace(/pluginName="|<description>/g, `$&${IN_XML}`);
  if (format === 'ip-to-as') return text.replaceAll('\n', ` ${MARKUP}\n`);
  if (format === 'whois') {
    return text.replace(/^(?:Registrar|\w+ (?:Organization|Street|City)): .*/gm, `$& ${MARKUP}`);
  }
  return /\.(?:\w*json\w*|har)$/.test(name) ? text.replace(JSON_PROSE, `$1 ${MARKUP}"`) : null;
}

/** Addresses that differ only in what they show are the same page. */
function pageOf(address) {
  const [path] = address.split('?');
  if (path.startsWith('/lookup/')) return /^\/lookup\/[\d.]+$/.test(path) ? 'address' : 'value';
  return path.replace(/[^/]*\d[^/]*|(?<=profiles\/).+/g, ':id');
}

test('markup in collected text stays text on every page and tab that shows it', async ({
  page,
  admin,
}) => {
  const files = (await loadCorpus())
    .map((file) => [file.name, plantMarkup(file)])
    .filter(([, content]) => content?.includes('data-planted'));
  await admin.call('POST /api/v1/inventory/seeds', { values: [company.domain, company.block] });
  await admin.upload(zip(Object.fromEntries(files)), { file: 'planted.zip' });

  const waiting = ['/', `/lookup/${company.domain}`, '/lookup/192.0.2.10'];
  const known = new Set(waiting.map(pageOf));
  const showingIt = new Set();

  async function inspect(address) {
    const { elements, text, links } = await page.evaluate(() => ({
      elements: document.querySelectorAll('[data-planted]').length,
      text: document.body.textContent,
      links: [...document.querySelectorAll('a[href]')].map((link) => link.getAttribute('href')),
    }));
    expect(elements, address).toBe(0);
    expect(links.filter((link) => !/^(?:[/#]|https?:)/.test(link))).toEqual([]);
    if (text.includes(MARKUP)) showingIt.add(pageOf(address));
    // Settings show nothing that was collected.
    for (const link of links.filter((each) => /^\/(?!api|settings)/.test(each))) {
      if (!known.has(pageOf(link))) waiting.push(link);
      known.add(pageOf(link));
    }
  }

  await page.goto('/');
  for (const address of waiting) {
    await visit(page, address);
    await inspect(address);
    for (const tab of (await page.locator('[role=tab]').all()).slice(1)) {
      await tab.dispatchEvent('mousedown', { button: 0 });
      await expect(tab).toHaveAttribute('aria-selected', 'true');
      await settled(page);
      await inspect(address);
    }
  }
  expect([...showingIt]).toEqual(
    expect.arrayContaining(['value', 'address', '/intel/articles/:id', '/intel/profiles/:id']),
  );
});
