import { errorMessage } from '#server/platform/errors.ts';
import { type DatabaseName, openConnection } from './open.ts';

/** What is wrong with a database's file, or null. It reads every page. */
export function findDamage(dataDir: string, name: DatabaseName): string | null {
  try {
    const connection = openConnection(dataDir, name);
    try {
      const verdict = String(connection.pragma('quick_check(1)', { simple: true }));
      if (verdict !== 'ok') return verdict.replace(/\s+/g, ' ');
      const orphan = connection.pragma('foreign_key_check', { simple: true });
      return orphan ? `a row of ${orphan} refers to one that is missing` : null;
    } finally {
      connection.close();
    }
  } catch (error) {
    return errorMessage(error);
  }
}
