import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';

const SERVER = new URL('../../server/', import.meta.url);

/** The server's source files, without tests, as `{ path, text }`. Paths start below `server/`. */
export function serverFiles() {
  return readdirSync(SERVER, { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('.ts') && !/\.(test|fixture)\.ts$/.test(path))
    .map((path) => ({ path, text: readFileSync(new URL(path, SERVER), 'utf8') }));
}

/** The server files that a file imports or augments. Imports of types count too. */
export function importsOf({ path, text }) {
  const specifiers = text.matchAll(/\b(?:from|import|module)\s*\(?'(#server\/|\.\.?\/)([^']+)'/g);
  return [...specifiers].map(([, start, rest]) =>
    start === '#server/' ? rest : posix.join(posix.dirname(path), start, rest),
  );
}

const BUILDER_CALL =
  /\.(?:selectFrom|insertInto|replaceInto|updateTable|deleteFrom|from|\w+Join)\(\s*\[?'(\w+)/g;
const SQL_TEXT = /\bsql(?:<[^`]*?>)?`[^`]*`/g;
const SQL_CLAUSE = /\b(?:from|join|into|update)\s+"?(\w+)/gi;

/** The tables that a file reads or writes, through the query builder or in SQL text. */
export function tablesNamedIn({ text }) {
  const statements = text.match(SQL_TEXT)?.join('\n') ?? '';
  const names = [...text.matchAll(BUILDER_CALL), ...statements.matchAll(SQL_CLAUSE)];
  return names.map(([, table]) => table);
}

const TABLE_TYPES = /^ {2}interface (?:Workspace|Reference)Tables \{$[^]*?^ {2}\}$/gm;

export function tablesDeclaredIn({ text }) {
  const declarations = text.match(TABLE_TYPES)?.join('\n') ?? '';
  return [...declarations.matchAll(/^ {4}(\w+):/gm)].map(([, table]) => table);
}
