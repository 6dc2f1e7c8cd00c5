import { readTime } from '#contract/time.ts';
import { findValues } from '#contract/values/find-values.ts';
import { readValue } from '#contract/values/values.ts';
import { analysePage } from '#server/importers/hosts/page.ts';
import { UnreadableFile } from '#server/importers/importer.ts';
import { readPattern } from '#server/importers/intel/stix/stix-pattern.ts';
import {
  compareVersions,
  upstreamVersion,
} from '#server/modules/attack-surface/matching/versions.ts';
import { redact } from '#server/platform/log.ts';
import { productsInBanner, readHeaders, storableBanner } from '#server/records/banners.ts';
import { readDistinguishedName } from '#server/records/certificates/distinguished-name.ts';
import { readCpe } from '#server/records/products/cpe.ts';
import { parseFile } from '#server/store/ingest/parse.ts';
import { loadCorpus } from './corpus.ts';

const NOTHING_STORED = {
  withKeys: async () => [],
  keysWithin: async () => [],
  datedWithin: async () => [],
  lastDated: async () => 0,
};
const REPLY =
  'HTTP/1.1 200 OK\r\nServer: nginx/1.24.0 (Ubuntu)\r\nSet-Cookie: id=1; Domain=a.example\r\n';
const PAGE = `<title>Shop</title><meta name="generator" content="WordPress 6.4">
<meta http-equiv="refresh" content="0; url=https://b.example/"><a href="//d.example">UA-12345-1</a>
<script src="https://c.example/jquery-3.6.0.min.js">gtag('config', 'G-ABCDE12345')</script>`;

/** Parsers of one text, each with a sound input. */
const TEXT_PARSERS = {
  value: ['hxxps://user@bücher[.]example:8443/a?b=1', readValue],
  address: ['[2001:db8::ffff:192.0.2.1]/64', readValue],
  prose: ['See bad[.]example, a@b.example and http://192.0.2.1/x (CVE-2024-1001).', findValues],
  time: ['2024-02-04T13:00:00.123+01:00', readTime],
  cpe: ['cpe:2.3:a:openbsd:openssh:7.4:p1:*:*:*:*:*:*', readCpe],
  version: ['1:7.4p1-10+deb9u7~rc2', (text) => compareVersions(text, upstreamVersion(text) ?? '')],
  pattern: ["[url:value = 'http://a.example/' OR file:hashes.'MD5' IN ('ab')]", readPattern],
  subject: ['C=US, O="Example, Inc.", CN=a\\2Cb.example', readDistinguishedName],
  banner: ['SSH-2.0-OpenSSH_8.9p1 Ubuntu-3\r\n220 a.example ESMTP Exim 4.96', productsInBanner],
  reply: [REPLY, (text) => [storableBanner(text), productsInBanner(text), readHeaders(text)]],
  page: [PAGE, (html) => analysePage({ url: 'https://a.example/', headers: [], html })],
  log: ['GET https://u:p@a.example/x?key=1 Bearer abcdefghij', redact],
};

/** Runs the real pipeline up to the store. Throws whatever it did not mean to. */
export async function parseWhole({ name, format }, bytes) {
  const task = {
    input: { name, bytes },
    format,
    source: 1,
    contacts: true,
    now: Date.now(),
  };
  try {
    for await (const { rejections } of parseFile(task, NOTHING_STORED)) {
      const slip = rejections.find(({ reason }) => reason.startsWith('unexpected content'));
      if (slip) throw new Error(slip.reason);
    }
  } catch (error) {
    if (!(error instanceof UnreadableFile)) throw error;
  }
}

/** Each has a `name`, sound `bytes`, and a `parse` that no bytes may make throw. */
export async function loadTargets() {
  const files = (await loadCorpus()).flatMap((file) => [
    { ...file, parse: (bytes) => parseWhole(file, bytes) },
    { ...file, parse: (bytes) => parseWhole({ name: file.name }, bytes) },
  ]);
  const texts = Object.entries(TEXT_PARSERS).map(([name, [text, parse]]) => ({
    name,
    bytes: Buffer.from(text),
    parse: (bytes) => parse(bytes.toString()),
  }));
  // A text takes a fraction of a file's time.
  return [...files, ...Array(10).fill(texts).flat()];
}
