import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { openConnection, queryBuilder } from './open.ts';
import { checkOnceThisTurn, untilWrite } from './until-write.ts';

test('a read is remembered until this connection or another writes', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'spoor-cache-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const [ours, theirs] = [openConnection(folder, 'workspace'), openConnection(folder, 'workspace')];
  ours.exec('create table notes (text)');
  const db = queryBuilder(ours);
  let loads = 0;
  const count = () =>
    untilWrite(db, 'notes', async () => [
      ++loads,
      (await db.selectFrom('notes').selectAll().execute()).length,
    ]);

  expect([await count(), await count()]).toEqual([
    [1, 0],
    [1, 0],
  ]);
  theirs.exec("insert into notes values ('theirs')");
  expect(await count()).toEqual([2, 1]);
  ours.exec("insert into notes values ('ours')");
  expect(await count()).toEqual([3, 2]);

  checkOnceThisTurn();
  await count();
  theirs.exec("insert into notes values ('theirs')");
  expect(await count()).toEqual([3, 2]);
  await nextTurn();
  expect(await count()).toEqual([4, 3]);
});
