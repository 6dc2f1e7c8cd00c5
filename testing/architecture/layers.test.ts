import { describe, expect, test } from 'vitest';
import { LAYERS } from '#server/modules/layers.ts';
import {
  importCycles,
  importsAgainstTheFolders,
  importsAgainstTheLayers,
  tablesNamedByOthers,
} from './rules.ts';
import { serverFiles } from './sources.ts';

describe('the server', () => {
  const files = serverFiles();

  test('has no folder that imports one above it', () => {
    expect(importsAgainstTheFolders(files)).toEqual([]);
  });

  test('has modules that import only public files of lower layers', () => {
    expect(importsAgainstTheLayers(files, LAYERS)).toEqual([]);
  });

  test('has no import cycle', () => {
    expect(importCycles(files)).toEqual([]);
  });

  test('names each table only in its owner', () => {
    expect(tablesNamedByOthers(files)).toEqual([]);
  });
});

describe('the rules catch', () => {
  const layers = [{ low: ['public'] }, { high: ['public'] }];
  const importing = (path, target) => ({ path, text: `import type { T } from '${target}';` });

  test('a platform file that imports a module', () => {
    const file = importing('platform/db/open.ts', '#server/modules/low/public.ts');
    expect(importsAgainstTheFolders([file])).toEqual([
      'platform/db/open.ts may not import modules/low/public.ts',
    ]);
  });

  test.each([
    ['a higher layer', 'modules/low/a.ts', '../high/public.ts', /not in a lower layer/],
    ['a private file', 'modules/high/a.ts', '../low/private.ts', /does not list as public/],
    ['a module in no layer', 'modules/stray/a.ts', '../low/public.ts', /in no layer/],
  ])('an import of or by %s', (_, path, target, violation) => {
    const violations = importsAgainstTheLayers([importing(path, target)], layers);
    expect(violations).toEqual([expect.stringMatching(violation)]);
  });

  test('a cycle of type imports', () => {
    const files = [importing('lib/a.ts', './b.ts'), importing('lib/b.ts', './a.ts')];
    expect(importCycles(files)).toEqual(['lib/a.ts > lib/b.ts > lib/a.ts']);
  });

  test.each(["db.selectFrom('notes')", 'sql`select 1 from notes`'])(
    "another module's table in %s",
    (text) => {
      const declaration = '  interface WorkspaceTables {\n    notes: NotesTable;\n  }';
      const files = [
        { path: 'modules/low/tables.ts', text: declaration },
        { path: 'modules/high/a.ts', text },
      ];
      expect(tablesNamedByOthers(files)).toEqual([
        'modules/high/a.ts names notes, a table of modules/low',
      ]);
    },
  );
});
