// Finds the rows of a block that a selection wants. Text is tested once for each distinct value.
import type { Key } from '#server/records/keys.ts';
import type { Block } from './block.ts';
import {
  type EventSelection,
  type Keys,
  LIST_SEPARATOR,
  type TextField,
  type TextTests,
} from './model.ts';

type RowTest = (row: number) => boolean;

const IPV4_KEY_LENGTH = 9;
const MARKS = 4096;

function markOf(key: string): number {
  const { length } = key;
  return (
    ((length * 31 + key.charCodeAt(length - 2)) * 31 + key.charCodeAt(length - 1)) & (MARKS - 1)
  );
}

export function keyTest(keys: Keys): (key: string) => boolean {
  if ('from' in keys) return (key) => key >= keys.from && key <= keys.to;
  const wanted = new Set(keys);
  // Hashing a text that was just unpacked costs far more than this look at it.
  const marks = new Uint8Array(MARKS);
  for (const key of keys) marks[markOf(key)] = 1;
  return (key) => marks[markOf(key)] === 1 && wanted.has(key as Key);
}

/** Null if no row can pass, which needs only the column's distinct values. */
function columnTest(
  block: Block,
  field: TextField,
  test: (text: string) => boolean,
): RowTest | null {
  const texts = block.texts(field);
  const byCell = new Uint8Array(texts.length + 1);
  for (let place = 0; place < texts.length; place++) {
    const text = texts[place] ?? '';
    const isList =
      field === 'addresses' && text.length > IPV4_KEY_LENGTH && text.includes(LIST_SEPARATOR);
    if (isList ? text.split(LIST_SEPARATOR).some((item) => test(item)) : test(text)) {
      byCell[place + 1] = 1;
    }
  }
  if (!byCell.includes(1)) return null;
  const cells = block.cells(field);
  return (row) => byCell[cells[row] ?? 0] === 1;
}

function either(tests: (RowTest | null)[]): RowTest | null {
  return tests.reduce((a, b) => (a && b ? (row) => a(row) || b(row) : (a ?? b)), null);
}

function anyColumn(tests: TextTests): (block: Block) => RowTest | null {
  const entries = Object.entries(tests) as [TextField, (text: string) => boolean][];
  return (block) => either(entries.map(([field, test]) => columnTest(block, field, test)));
}

function wayTest(block: Block, ways: readonly string[]): RowTest | null {
  const isListed = columnTest(block, 'way', (way) => ways.includes(way));
  const isQuery = ways.includes('answer') && columnTest(block, 'way', (way) => way === 'query');
  if (!isQuery) return isListed;
  const addresses = block.cells('addresses');
  return either([isListed, (row) => isQuery(row) && addresses[row] !== 0]);
}

function hostTests(hosts: Keys, ways: EventSelection['ways']): TextTests {
  const test = keyTest(hosts);
  const areNames = ('from' in hosts ? [hosts.from] : hosts).map((key) => key.startsWith('n'));
  if (!areNames.includes(false)) return { name: test };
  // A request may name its server by address, but an answer has its addresses apart.
  const areAnswers = ways?.every((way) => way === 'answer');
  return areAnswers && !areNames.includes(true)
    ? { addresses: test }
    : { name: test, addresses: test };
}

export function rowFinder(selection: EventSelection): (block: Block) => number[] {
  const { machines, hosts, ways, anyOf, allOf = {}, start = -Infinity, end = Infinity } = selection;
  const conditions: ((block: Block) => RowTest | null)[] = [];
  if (machines) conditions.push(anyColumn({ machine: keyTest(machines) }));
  if (hosts) conditions.push(anyColumn(hostTests(hosts, ways)));
  if (anyOf) conditions.push(anyColumn(anyOf));
  for (const [field, test] of Object.entries(allOf)) conditions.push(anyColumn({ [field]: test }));
  if (ways) conditions.push((block) => wayTest(block, ways));

  return (block) => {
    let rows: number[] | undefined;
    for (const condition of conditions) {
      const test = condition(block);
      if (!test) return [];
      rows = rows ? rows.filter(test) : block.allRows(test);
    }
    rows ??= block.allRows();
    if (block.row.firstSeen >= start && block.row.lastSeen <= end) return rows;

    const times = block.cells('time');
    return rows.filter((row) => (times[row] ?? 0) >= start && (times[row] ?? 0) <= end);
  };
}
