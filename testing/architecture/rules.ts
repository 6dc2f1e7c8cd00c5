import { importsOf, tablesDeclaredIn, tablesNamedIn } from './sources.ts';

// Each rule takes the server's files and returns its violations, as sentences.

const PURE = ['lib', 'records', 'importers'];

/** What each folder of `server/` may import besides itself. Entry points may import anything. */
const MAY_IMPORT = {
  lib: [],
  records: ['lib'],
  importers: ['lib', 'records'],
  exports: ['lib', 'records'],
  demo: ['lib', 'records'],
  providers: [...PURE, 'platform/outbound/outbound.ts'],
  platform: ['lib'],
  store: [...PURE, 'platform'],
  modules: [...PURE, 'exports', 'demo', 'providers', 'platform', 'store'],
};

const folderOf = (path) => path.split('/')[0];

/** Such as `modules/intel`, `platform/auth` or `cli`. */
const partOf = (path) =>
  /^(?:modules|platform|store)\/[^/]+(?=\/)/.exec(path)?.[0] ?? folderOf(path);

const edgesOf = (files) => files.flatMap((file) => importsOf(file).map((to) => [file.path, to]));

export function importsAgainstTheFolders(files) {
  return edgesOf(files)
    .filter(([from, to]) => {
      const allowed = MAY_IMPORT[folderOf(from)];
      if (!allowed || folderOf(from) === folderOf(to)) return false;
      return !allowed.includes(folderOf(to)) && !allowed.includes(to);
    })
    .map(([from, to]) => `${from} may not import ${to}`);
}

export function importsAgainstTheLayers(files, layers) {
  const levelOf = (name) => layers.findIndex((layer) => name in layer);
  const inModule = /^modules\/([^/]+)\/(.+)\.ts$/;

  return edgesOf(files).flatMap(([from, to]) => {
    const [, importer] = inModule.exec(from) ?? [];
    const [, imported, file] = inModule.exec(to) ?? [];
    if (importer && levelOf(importer) < 0) return `${importer} is in no layer of modules/layers.ts`;
    if (!importer || !imported || importer === imported) return [];
    const level = levelOf(imported);
    if (level >= levelOf(importer)) return `${from} imports ${to}, which is not in a lower layer`;
    if (layers[level]?.[imported].includes(file)) return [];
    return `${from} imports ${to}, which modules/layers.ts does not list as public`;
  });
}

export function importCycles(files) {
  const imports = new Map(files.map((file) => [file.path, importsOf(file)]));
  const visited = new Set();
  const cycles = [];

  function visit(path, trail) {
    if (trail.includes(path)) cycles.push([...trail.slice(trail.indexOf(path)), path].join(' > '));
    if (visited.has(path)) return;
    visited.add(path);
    for (const next of imports.get(path) ?? []) visit(next, [...trail, path]);
  }
  for (const path of imports.keys()) visit(path, []);
  return cycles;
}

/** A table belongs to the part that declares its type. */
export function tablesNamedByOthers(files) {
  const owners = new Map(
    files.flatMap((file) => tablesDeclaredIn(file).map((table) => [table, partOf(file.path)])),
  );
  return files.flatMap((file) =>
    [...new Set(tablesNamedIn(file))]
      .filter((table) => owners.has(table) && owners.get(table) !== partOf(file.path))
      .map((table) => `${file.path} names ${table}, a table of ${owners.get(table)}`),
  );
}
