import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { readIntel, warningList } from '#server/importers/intel/intel.fixture.ts';
import { intelMigrations } from '#server/modules/intel/tables.ts';
import { migrate } from '#server/platform/db/migrate.ts';
import { standingMigrations } from './tables.ts';

const ofReference = (migrations) => migrations.filter(({ database }) => database === 'reference');
const RELEASED = ofReference(intelMigrations).filter(({ name }) => name === '0060-intel');

function upgraded(stored) {
  const db = new Database(':memory:');
  migrate(db, RELEASED);
  db.exec(stored);
  migrate(db, [...RELEASED, ...ofReference(standingMigrations)]);
  return db;
}

test.each([
  ['Top 20 000 websites from Cisco Umbrella', 'popular', 'beneath'],
  ['Top 10K most-used sites from Tranco', 'popular', 'beneath'],
  ['Top 1,000,000 most-used sites from Tranco', 'benign', 'beneath'],
  ['List of known IPv4 public DNS resolvers', 'resolver', 'beneath'],
  ['List of LOTS (Living Off Trusted Sites) Project Domains', 'platform', 'exact'],
  ['CDN ranges', 'benign', 'beneath'],
])('the stored list "%s" gets the role that an import gives it', async (name, role, match) => {
  const db = upgraded(`
    insert into warningLists values (1, 1, '${name}', 1, 'benign', '');
    insert into warningEntries values ('nexample site', 1, 'beneath', null)`);
  const stored = db.prepare('select role, match from warningLists, warningEntries').get();
  expect(stored).toEqual({ role, match });

  const imported = await readIntel(warningList(name, 'hostname', ['site.example']));
  expect(imported.of('warningList')).toMatchObject([{ role }]);
});

test('what a feed had fetched is marked as listed, and an upload is not', () => {
  const article = (id, version, published) => `
    insert into articles values
      (${id}, 1, '${id}', '${id}', ${version}, 'list', '', null, ${published}, 1, null, 0, '[]', '[]', '[]', '');
    insert into indicators (key, type, value, article, checkable, revoked, note)
      values ('nexample a', 'domain', 'a.example', ${id}, 1, 0, '');`;
  const db = upgraded(article(1, 5000, 5000) + article(2, 0, null));
  const listed = db.prepare('select listedAt from indicators order by article').pluck().all();
  expect(listed).toEqual([5000, null]);
});
