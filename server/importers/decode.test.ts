import { expect, test } from 'vitest';
import { detectEncoding, textDecoder } from './decode.ts';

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
])('decodes %s, wherever it is cut', (_, bytes) => {
  for (let cut = 0; cut <= bytes.length; cut++) {
    const decode = textDecoder(detectEncoding(bytes, true));
    expect(decode(bytes.subarray(0, cut)) + decode(bytes.subarray(cut))).toBe(TEXT);
  }
});

test('a head that ends inside a character is UTF-8', () => {
  expect(detectEncoding(Buffer.from('abcü').subarray(0, -1), false)).toBe('utf-8');
});

test('one stray byte does not turn UTF-8 into Windows-1252', () => {
  expect(detectEncoding(Buffer.concat([Buffer.from(TEXT), Buffer.of(0xff)]), true)).toBe('utf-8');
});
