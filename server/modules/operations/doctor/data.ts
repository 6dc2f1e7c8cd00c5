import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { GIB, MIB } from '#server/lib/sizes.ts';
import { diskUse } from '#server/modules/operations/disk.ts';
import { databasesOf } from '#server/platform/backup/files.ts';
import { findDamage } from '#server/platform/db/integrity.ts';
import { errorMessage } from '#server/platform/errors.ts';
import type { Services } from '#server/platform/services.ts';
import type { Diagnosis } from './diagnosis.ts';

const FREE_BYTES = { warning: GIB, failed: 100 * MIB };

export async function checkDisk(dataDir: string): Promise<Diagnosis> {
  const { freeBytes, parts } = await diskUse(dataDir);
  const used = parts.reduce((sum, { bytes }) => sum + bytes, 0);
  const [free, taken] = [freeBytes, used].map((bytes) => `${(bytes / GIB).toFixed(2)} GiB`);
  const result = (['failed', 'warning'] as const).find((level) => freeBytes < FREE_BYTES[level]);
  return {
    check: 'disk',
    result: result ?? 'ok',
    detail: `${free} is free. The data takes ${taken}.`,
  };
}

/** It needs no open services, which a damaged file would not allow. */
export function checkIntegrity(dataDir: string): Diagnosis[] {
  return databasesOf(dataDir).map((name) => {
    const check = `integrity of ${name}.db`;
    const damage = existsSync(join(dataDir, `${name}.db`))
      ? findDamage(dataDir, name)
      : 'it is missing';
    if (!damage) return { check, result: 'ok', detail: 'No damage was found.' };
    return { check, result: 'failed', detail: `Restore a backup: ${damage}.` };
  });
}

export async function checkStore({ sightings }: Services): Promise<Diagnosis> {
  const check = 'sightings store';
  try {
    const records = (await sightings.sourceTotals()).reduce((sum, each) => sum + each.records, 0);
    return { check, result: 'ok', detail: `It holds ${records.toLocaleString('en')} records.` };
  } catch (error) {
    return { check, result: 'failed', detail: errorMessage(error) };
  }
}
