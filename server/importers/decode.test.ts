import { expect, test } from 'vitest';
import { decodeText, detectEncoding, textDecoder } from './decode.ts';

const TEXT = 'bücher.example – “one”\nsecond line\n';
const WINDOWS = TEXT.replaceAll('\n', '\r\n');
const utf16 = (text) => Buffer.from(text, 'utf16le');

test.each([
  ['UTF-8', Buffer.from(TEXT)],
  ['UTF-8 with a mark and CRLF', Buffer.from(`\ufeff${WINDOWS}`)],
  ['joined files with a mark each', Buffer.from(`\ufeff${TEXT.replace('\n', '\n\ufeff')}`)],
  ['CR alone', Buffer.from(TEXT.replaceAll('\n', '\r'))],
  ['CRLF converted twice', Buffer.from(TEXT.replaceAll('\n', '\r\r\n'))],
  ['UTF-16LE', utf16(`\ufeff${WINDOWS}`)],
  ['UTF-16BE', utf16(`\ufeff${WINDOWS}`).swap16()],
  ['UTF-16LE with no mark', utf16(WINDOWS)],
  ['UTF-16BE with no mark', utf16(WINDOWS).swap16()],
  ['Windows-1252', Buffer.from('b\xfccher.example \x96 \x93one\x94\r\nsecond line\r\n', 'latin1')],
])('decodes %s, wherever it is cut', async (_, bytes) => {
  const encoding = await detectEncoding(bytes);
  for (let cut = 0; cut <= bytes.length; cut++) {
    const decode = textDecoder(encoding);
    expect(decode(bytes.subarray(0, cut)) + decode(bytes.subarray(cut)) + decode()).toBe(TEXT);
  }
});

test('a head that ends inside a character is UTF-8', async () => {
  expect(await detectEncoding(Buffer.from(`${TEXT}ü`).subarray(0, -1))).toBe('utf-8');
});

test('a head of plain ASCII is read as UTF-8', async () => {
  expect(await detectEncoding(Buffer.from('a.example\n'))).toBe('utf-8');
});

test('a UTF-16 file of one short line is not lost', async () => {
  const bytes = utf16('\ufeffa.io\r\n');
  expect(decodeText(bytes, await detectEncoding(bytes))).toBe('a.io\n');
});
